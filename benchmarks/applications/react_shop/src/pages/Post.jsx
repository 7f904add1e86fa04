import { CircularProgress } from "@mui/material";
import { useParams } from "react-router";
import { Page, Prose, useData } from "../shared.jsx";
import NotFound from "./NotFound.jsx";

export default function Post() {
  const post = useData(`posts/${useParams().slug}`);
  if (post === undefined) return <CircularProgress />;
  if (!post) return <NotFound />;
  return <Page title={post.title} trail={[{ to: "/journal", label: "Journal" }]}><Prose {...post} /></Page>;
}
