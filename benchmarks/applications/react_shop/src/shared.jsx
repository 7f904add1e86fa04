import { Breadcrumbs, Button, Card, CardActions, CardContent, Grid, Link, Typography } from "@mui/material";
import { useEffect, useState } from "react";
import { Link as RouterLink, useLocation } from "react-router";

// Undefined while the file loads, and null if there is none.
export function useData(name) {
  const [data, setData] = useState();
  useEffect(() => {
    fetch(`/data/${name}.json`).then((response) => (response.ok ? response.json() : null)).then(setData);
  }, [name]);
  return data;
}

export function useHead(title) {
  const { pathname } = useLocation();
  useEffect(() => {
    document.title = `${title} | Larch & Loom`;
    document.querySelector("link[rel=canonical]").href = location.origin + pathname;
  }, [title, pathname]);
}

export const To = (props) => <Link component={RouterLink} {...props} />;

export function Page({ title, trail, children }) {
  useHead(title);
  return (
    <>
      {trail && (
        <Breadcrumbs aria-label="breadcrumb">
          <To to="/">Home</To>
          {trail.map(({ to, label }) => <To key={to} to={to}>{label}</To>)}
          <Typography>{title}</Typography>
        </Breadcrumbs>
      )}
      <Typography variant="h4" component="h1" sx={{ my: 2 }}>{title}</Typography>
      {children}
    </>
  );
}

export function Prose({ paragraphs, link }) {
  return (
    <>
      {paragraphs.map((text) => <Typography key={text} sx={{ mb: 2 }}>{text}</Typography>)}
      {link && <Typography>See also: <To to={link.to}>{link.label}</To></Typography>}
    </>
  );
}

export function AddToBasket({ id }) {
  const [added, setAdded] = useState(false);
  const add = () => fetch(`/api/basket/add?id=${id}`).then(() => setAdded(true));
  return <Button variant="outlined" onClick={add}>{added ? "Added" : "Add to basket"}</Button>;
}

export function Products({ products }) {
  return (
    <Grid container spacing={2} sx={{ my: 2 }}>
      {products.map(({ id, slug, name, price, guide }) => (
        <Grid key={id} size={{ xs: 12, sm: 6, md: 3 }}>
          <Card>
            <CardContent>
              <Typography variant="h6" component="h2"><To to={`/products/${slug}`}>{name}</To></Typography>
              <Typography>£{price.toFixed(2)}</Typography>
              {guide && <To to={guide}>Care guide</To>}
            </CardContent>
            <CardActions><AddToBasket id={id} /></CardActions>
          </Card>
        </Grid>
      ))}
    </Grid>
  );
}
