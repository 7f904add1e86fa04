import { Box, Button, CircularProgress, Typography } from "@mui/material";
import { useEffect, useState } from "react";
import { Page, To, useData } from "../shared.jsx";

export default function Journal() {
  const [page, setPage] = useState(1);
  const [posts, setPosts] = useState([]);
  const batch = useData(`journal/${page}`);
  useEffect(() => {
    if (batch) setPosts((shown) => [...shown, ...batch.posts]);
  }, [batch]);
  if (!batch) return <CircularProgress />;
  return (
    <Page title="Journal" trail={[]}>
      {posts.map(({ slug, title, summary }) => (
        <Box component="article" key={slug} sx={{ mb: 3 }}>
          <Typography variant="h6" component="h2"><To to={`/journal/${slug}`}>{title}</To></Typography>
          <Typography>{summary}</Typography>
        </Box>
      ))}
      {batch.next && <Button variant="contained" onClick={() => setPage(batch.next)}>Load more</Button>}
    </Page>
  );
}
