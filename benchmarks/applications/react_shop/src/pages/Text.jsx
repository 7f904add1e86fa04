import { CircularProgress } from "@mui/material";
import { useLocation } from "react-router";
import { Page, Prose, useData } from "../shared.jsx";

export default function Text() {
  const page = useData(`pages/${useLocation().pathname.split("/")[1].toLowerCase()}`);
  if (!page) return <CircularProgress />;
  return <Page title={page.title} trail={[]}><Prose {...page} /></Page>;
}
