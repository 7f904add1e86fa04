import { CircularProgress } from "@mui/material";
import { Page, Products, Prose, useData } from "../shared.jsx";

export default function Home() {
  const home = useData("home");
  if (!home) return <CircularProgress />;
  return (
    <Page title="Goods for house and garden">
      <Prose {...home} />
      <Products products={home.featured} />
    </Page>
  );
}
