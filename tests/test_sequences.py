from math import isclose, log

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitemapper.page import Tag, find_sequences, match_sequence, needs_no_end_tag, tag_stream

pieces = st.lists(st.sampled_from(["a", "/a", "b", "/b", "li", "/li", "br"]), min_size=1, max_size=5)
# Random tags seldom repeat, so streams are made of a few pieces.
streams = st.lists(pieces, min_size=1, max_size=3).flatmap(
    lambda kinds: st.lists(st.sampled_from(kinds), max_size=9).map(
        lambda runs: [t for run in runs for t in run]
    )
)


def is_well_shaped(run):
    opened = []
    for name in run:
        if not name.startswith("/"):
            opened.append(name)
            continue
        while opened and opened[-1] != name[1:] and needs_no_end_tag(opened[-1]):
            opened.pop()
        if not opened or opened.pop() != name[1:]:
            return False
    return all(map(needs_no_end_tag, opened))


def best_by_brute_force(names, min_count, shapeless):
    def spelt(run):
        return "".join(f"<{name}>" for name in run)

    runs = {tuple(names[i:j]) for i in range(len(names)) for j in range(i + 2, len(names) + 1)}
    counts = {run: spelt(names).count(spelt(run)) for run in runs if shapeless or is_well_shaped(run)}
    scores = {run: log(count) * log(len(run)) for run, count in counts.items() if count >= min_count}
    best = [list(run) for run, score in scores.items() if isclose(score, max(scores.values()))]
    return sorted(best, key=lambda run: (len(run), run))


@settings(max_examples=400)
@given(streams, st.integers(2, 4), st.booleans())
def test_the_exact_search_agrees_with_brute_force(names, min_count, shapeless):
    found = find_sequences([*map(Tag, names)], min_count=min_count, shapeless=shapeless, approximate=False)
    assert [sequence.tags for sequence in found] == best_by_brute_force(names, min_count, shapeless)


@given(streams, pieces.filter(lambda run: len(run) > 1), st.booleans())
def test_instances_keep_their_text_and_never_overlap(names, run, shapeless):
    found = match_sequence([Tag(name, f"{n} ") for n, name in enumerate(names)], run, shapeless=shapeless)
    places = [
        [int(number) for tag in instance.tags for number in tag.text.split()]
        for instance in (found.instances if found else [])
    ]
    assert all(each == [*range(each[0], each[-1] + 1)] for each in places)
    in_turn = [place for each in places for place in each]
    assert in_turn == sorted(set(in_turn))


def test_the_stream_is_the_tags_as_written():
    assert tag_stream("<P>a<!-- x -->b<A HREF=x>c&amp;</A><br/>") == [
        Tag("p", "ab"),
        Tag("a", "c&", "x"),
        Tag("/a"),
        Tag("br"),
    ]


def test_the_stream_can_be_thinned_and_rewritten():
    assert tag_stream("<p>a<b>b</b>c", ignore=["B"]) == [Tag("p", "abc")]
    assert tag_stream("<p><i>", rewrite=lambda tags: tags[::-1]) == [Tag("i"), Tag("p")]


@pytest.mark.parametrize(
    ("html", "shapeless", "names", "score"),
    [
        ("<li><a><b>x</b></a></li>", False, "li a /a /li", 5),
        ("<li><a>x</a><br></li>", False, "li a /a /li", 6),
        ("<li><a>x</a>", False, "li a /a", 4),
        ("<li><a>x</li>", True, "li a /li", 4),
    ],
)
def test_a_near_match_is_scored(html, shapeless, names, score):
    (instance,) = match_sequence(html, ["li", "a", "/a", "/li"], shapeless=shapeless).instances
    assert (instance.match, instance.score) == ("approx", score)
    assert [tag.name for tag in instance.tags] == names.split()
    assert "".join(tag.text for tag in instance.tags) == "x"


@pytest.mark.parametrize(("unpaired", "left"), [("<a>", 5), ("</a>", 6)])
def test_an_instance_that_loses_an_unpaired_tag_has_no_score(unpaired, left):
    found = match_sequence(f"<li><b></b><i></i>{unpaired}</li>", "li b /b i /i a /a /li")
    assert [(each.score, len(each.tags)) for each in found.instances] == [(None, left)]


def test_tags_do_not_pair_across_one_that_lacks_its_end():
    tags, page = "dl b i /i /b u /u /dl", "<dl><b><i></b><u></u></dl>"
    assert match_sequence(page, tags) is None
    assert len(match_sequence(page, tags, shapeless=True).instances) == 1


def test_half_a_sequence_is_no_match():
    assert match_sequence("<a></a>", ["li", "a", "/a", "/li"]) is None
    assert match_sequence("<li><a></a>", ["li", "a", "/a", "/li"], approximate=False) is None
