"""A site that takes a while, and what any way of crawling it must agree on."""

import time

from tests.support.web import Answer, page, redirect

FORMATS = ["txt", "tree", "pages", "links", "shtml", "sitemap", "report"]


def tangled_site(size, delay=0.0):
    """A tree with cross links, redirects, assets, and links that are broken in several ways."""

    def answer(hit):
        time.sleep(delay)
        kind, _, number = hit.path[1:].partition("/")
        if kind == "old":
            return redirect(f"/page/{number}")
        if kind == "image":
            return Answer(type="image/png")
        if kind not in ("", "page") or not (number or "0").isdecimal():
            return None
        number = int(number or 0)
        links = [f"/page/{child}" for child in range(3 * number + 1, min(3 * number + 4, size))]
        links += [f"/page/{number * 7 % size}#lost", f"/old/{number % 9}", f"/gone/{number % 5}"]
        return page(
            *links, "http://other.invalid/", title=f"Page {number}", head=f"<img src=/image/{number % 7}>"
        )

    return {"*": answer}


def results(done):
    return {name: done.raw(name) for name in FORMATS} | {"items": sorted(done.raw("jsonl").splitlines())}
