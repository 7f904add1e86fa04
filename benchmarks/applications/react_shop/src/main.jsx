import { AppBar, Button, CircularProgress, Container, CssBaseline, Link, Stack, Toolbar } from "@mui/material";
import { lazy, Suspense } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, NavLink, Outlet, Route, Routes, useLocation } from "react-router";
import { routes } from "./routes.js";
import { useData } from "./shared.jsx";

function Layout() {
  const { pathname } = useLocation();
  const categories = useData("categories") ?? [];
  const menu = [["/", "Larch & Loom"], ...categories.map((c) => [`/categories/${c.slug}`, c.name]), ["/journal", "Journal"]];
  return (
    <>
      <CssBaseline />
      <AppBar position="static">
        <Toolbar component="nav">
          {menu.map(([to, label]) => (
            <Button key={to} component={NavLink} to={to} color="inherit">{label}</Button>
          ))}
        </Toolbar>
      </AppBar>
      <Container component="main" sx={{ py: 4 }}>
        <Suspense key={pathname} fallback={<CircularProgress />}>
          <Outlet />
        </Suspense>
      </Container>
      <Stack component="footer" direction="row" spacing={3} sx={{ p: 3, bgcolor: "grey.100" }}>
        {routes.filter((route) => route.kind === "page").map(({ path, title }) => (
          <Link key={path} component={NavLink} to={path}>{title}</Link>
        ))}
      </Stack>
    </>
  );
}

createRoot(document.getElementById("root")).render(
  <BrowserRouter>
    <Routes>
      <Route element={<Layout />}>
        {routes.map(({ path, load }) => <Route key={path} path={path} Component={lazy(load)} />)}
      </Route>
    </Routes>
  </BrowserRouter>,
);
