"""Writes the sample of today's database format: python -m tests.support.make_sample"""

from sitemapper.store.schema import FORMAT_VERSION
from tests.support.product import PROJECT, run
from tests.support.programs import NOINDEX, article
from tests.support.web import Site, page, redirect

ROUTES = {
    "/": article(
        "Café", "guide/", "old", "gone", "logout", "log", "?p=1", "?p=2", "guide/?from=home", "mailto:a@b"
    ),
    "/guide/": article("Guide", "/#nowhere", "https://elsewhere.test/", head="<img src=lost.png>"),
    "/guide/?from=home": article("Guide", "/#nowhere", "https://elsewhere.test/", head="<img src=lost.png>"),
    "/old": redirect("/guide/"),
    "/log": page(title="Log", head=NOINDEX),
    "/?p=1": article("One"),
    "/?p=2": article("Two"),
}

if __name__ == "__main__":
    folder, name = PROJECT / "tests/samples", f"format-{FORMAT_VERSION}"
    (folder / f"{name}.db").unlink(missing_ok=True)
    # As a preview, so that the samples do not name a random port.
    flags = "--base-url", "https://site.test/", "--db", f"{name}.db"
    run("sitemapper", "map", Site(ROUTES) / "", *flags, cwd=folder, fresh=True).check_returncode()
    outputs = [word for each in ("jsonl", "txt", "report") for word in ("-O", f"{name}.{each}:{each}")]
    run(
        "sitemapper", "export", f"{name}.db", "--map-all", *outputs, cwd=folder, fresh=True
    ).check_returncode()
