"""The outline of real sites, against their generators' own data. `make sites` builds them."""

import pytest

from benchmarks.outline.corpus import SITES, crawl, truth_of
from benchmarks.outline.scoring import score_crawl

pytestmark = pytest.mark.slow


# The model is fitted on the first, and has never met the others.
@pytest.mark.parametrize("name", ["pelican", "latex2html", "doxygen"])
def test_a_real_site_keeps_its_accuracy(name, tmp_path):
    if not (SITES / name / "truth.tsv").exists():
        pytest.skip("`make sites` builds it")
    crawl(name, tmp_path / "site.db")
    score = score_crawl(tmp_path / "site.db", truth_of(name))
    assert score.parents >= 0.97
    assert score.sections >= 0.9
    assert score.types is None or score.types >= 0.9
    assert score.right_doubted <= 0.05 * score.right
