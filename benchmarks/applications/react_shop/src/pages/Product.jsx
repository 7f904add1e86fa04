import { Alert, CircularProgress, Typography } from "@mui/material";
import { useParams } from "react-router";
import { AddToBasket, Page, Prose, To, useData } from "../shared.jsx";

export default function Product() {
  const product = useData(`products/${useParams().slug}`);
  if (product === undefined) return <CircularProgress />;
  if (!product) {
    return (
      <Page title="No such product">
        <Alert severity="info">We may have stopped selling it. <To to="/">Keep shopping</To></Alert>
      </Page>
    );
  }
  return (
    <Page title={product.name} trail={[product.category]}>
      <Typography variant="h5" component="p" gutterBottom>£{product.price.toFixed(2)}</Typography>
      <Prose {...product} />
      <AddToBasket id={product.id} />
    </Page>
  );
}
