import { Page, To } from "../shared.jsx";

export default function NotFound() {
  return <Page title="Page not found"><To to="/">Back to the shop</To></Page>;
}
