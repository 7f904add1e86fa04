"""What a mistyped address most likely meant."""

import pytest

from sitemapper.analysis.links.guesses import Guesser
from sitemapper.analysis.links.suggestions import AnchorGuesser
from sitemapper.store.schema import UrlRow

PATHS = ["/", "/docs/installation.html", "/docs/getting-started/", "/news/2020.html", "/bread/"]
PATHS += ["/bread/rye.html", "/api/java/sql/Types.html"]


@pytest.mark.parametrize(
    ("wanted", "meant"),
    [
        ("/docs/instalation.html", "/docs/installation.html"),
        ("/DOCS/Installation/", "/docs/installation.html"),
        ("/old/place/installation.php", "/docs/installation.html"),
        ("/docs/install", "/docs/installation.html"),
        ("/docs/getting_started", "/docs/getting-started/"),
        ("/bread/indx.html", "/bread/"),
        ("/bread/rye.hmtl", "/bread/rye.html"),
        ("/bread/rye.html.", "/bread/rye.html"),
        ("/docs/licence.html", None),
        ("/news/2021.html", None),
        ("/?p=27", None),
        ("/specs/jni/types.html", None),
    ],
)
def test_near_misses(wanted, meant):
    guesser = Guesser(UrlRow(path, "page", "ok") for path in PATHS)
    near = guesser.near_miss(wanted)
    assert (near and near.url) == meant
    assert [each.url for each in guesser.guess(wanted, 1)] == [meant] * bool(meant)


@pytest.mark.parametrize(
    ("wanted", "meant"),
    [
        ("Getting_Started", "getting-started"),
        ("instalation", "installation"),
        ("java.nio", None),
        ("step-3", None),
    ],
)
def test_anchors(wanted, meant):
    assert AnchorGuesser(["getting-started", "installation", "java.io", "step-2"]).guess(wanted) == meant
