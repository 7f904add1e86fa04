"""A preview server, which answers for the public site."""

import pytest

from tests.support.web import page, redirect


@pytest.mark.parametrize(("served_at", "published_at"), [("", ""), ("", "docs/"), ("docs/", "docs/")])
def test_public_links_are_fetched_from_the_preview_and_outputs_show_them(
    serve, crawl, served_at, published_at
):
    public, preview = serve({}), serve({})
    base = public / published_at
    routes = {"": page("a", f"{base}b", f"{base}gone", "old"), "a": ".", "b": ".", "c": "."}
    routes["old"] = redirect(preview / f"{served_at}c")
    preview.routes = {f"/{served_at}{path}": answer for path, answer in routes.items()}
    done = crawl(preview, start=preview / served_at, base_url=base, check_external=True, auth="me:secret")
    assert done.pages == [base + path for path in ("", "a", "b", "c")]
    assert done.problems == {f"{base}gone": "not-found"}
    assert public.hits == []
    assert all(hit.headers["Authorization"] for hit in preview.hits)
