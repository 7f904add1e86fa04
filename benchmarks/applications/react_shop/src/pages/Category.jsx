import { CircularProgress, Pagination } from "@mui/material";
import { useState } from "react";
import { useParams } from "react-router";
import { Page, Products, useData } from "../shared.jsx";
import NotFound from "./NotFound.jsx";

const PER_PAGE = 8;

export default function Category() {
  const category = useData(`categories/${useParams().slug}`);
  const [page, setPage] = useState(1);
  if (category === undefined) return <CircularProgress />;
  if (!category) return <NotFound />;
  const { name, products } = category;
  return (
    <Page title={name} trail={[]}>
      <Products products={products.slice((page - 1) * PER_PAGE, page * PER_PAGE)} />
      <Pagination count={Math.ceil(products.length / PER_PAGE)} page={page} onChange={(_, value) => setPage(value)} />
    </Page>
  );
}
