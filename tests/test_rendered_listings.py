"""With `render`, scrolling and pressing reach the rest of a listing."""

import pytest

from tests.support.web import Answer

pytestmark = pytest.mark.slow

# `rows(n)` is the nth batch of three links, and there are four.
ROWS = """<script>
const rows = n => n > 3 ? "" :
  [0, 1, 2].map(at => `<li><a href="pan${3 * n + at}">Copper pan</a></li>`).join("");
let n = 0; list.innerHTML = rows(0); const more = () => list.insertAdjacentHTML("beforeend", rows(++n));
</script>"""
TALL = "<style>li { height: 400px }</style>"


def listing(after, code="", before=""):
    return f"<!doctype html>{before}<ul id=list></ul>{after}{ROWS}<script>{code}</script>"


LISTINGS = {
    "button": listing("<button onclick='setTimeout(more, 2000)'>Näytä lisää</button>"),
    "div": listing("<div id=go>Load more</div>", "go.addEventListener('click', more)"),
    "numbers": listing(
        "<p id=pager></p>",
        """const turn = to => { list.innerHTML = rows(to - 1); pager.innerHTML = [to - 1, to, to + 1]
          .filter(each => each > 0 && each < 5)
          .map(each => each == to ? `<b>${each}</b>` : `<i>${each}</i>`).join(" ") };
        pager.onclick = event => turn(+event.target.textContent); turn(1)""",
    ),
    "arrows": listing(
        "<button id=one disabled><svg><path d=M0 /></svg></button>"
        "<button id=two><svg><path d=M1 /></svg></button>",
        """two.onclick = () => { one.disabled = false; two.disabled = ++n == 3;
          list.querySelectorAll("a").forEach((link, at) => link.href = `pan${3 * n + at}`) }""",
    ),
    "scroll": listing(
        "", "onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more()", TALL
    ),
    "sentinel": listing(
        "<p id=end></p><footer style='height: 3000px'></footer>",
        "new IntersectionObserver(([each]) => each.isIntersecting && more()).observe(end)",
        TALL,
    ),
    "box": listing(
        "",
        "list.onscroll = () => list.scrollTop + 310 > list.scrollHeight && more()",
        TALL + "<style>ul { height: 300px; overflow: auto }</style>",
    ),
    "virtual": listing(
        "",
        """list.style = "height: 4000px; box-sizing: border-box";
        onscroll = () => { const at = Math.floor(scrollY / 1000); list.innerHTML = rows(at) }""",
    ),
}


def pans(hit):
    return "A pan" if "/pan" in hit.path else None


def test_each_kind_of_listing_is_followed_to_its_end(render):
    site = {f"/{name}/": html for name, html in LISTINGS.items()}
    result = render(site | {"/": "".join(f"<a href={url}>.</a>" for url in site), "*": pans}, lists=True)
    assert {*result.pages} == {"/", *site, *(f"{url}pan{n}" for url in site for n in range(12))}
    assert result.report["complete"]
    assert len(result.items["/numbers/"]["records"]) == 12


def test_a_pager_that_leaves_the_page_is_followed(render):
    def turned(number):
        buttons = "".join(
            f"<button onclick=\"location = '/{n}'\">{n}</button>" for n in range(1, number + 2) if n < 5
        )
        return listing(f"<p>{buttons}</p>", f"list.innerHTML = rows({number - 1})")

    result = render({"/": turned(1), **{f"/{n}": turned(n) for n in range(1, 5)}, "*": pans})
    assert {f"/pan{n}" for n in range(12)} <= {*result.pages}


@pytest.mark.parametrize("name", ["button", "scroll"])
def test_the_limit_makes_the_crawl_incomplete(render, name):
    result = render({"/": LISTINGS[name], "*": pans}, render_steps=1)
    assert not result.report["complete"]
    assert "/pan11" not in result.pages
    assert "render_steps" in result.stderr


@pytest.mark.parametrize("request_", ["'/more', {method: 'POST'}", "'/denied'", "'/failing'"])
def test_a_step_that_gets_no_answer_makes_the_crawl_incomplete(render, serve, request_):
    html = listing(f'<button onclick="fetch({request_})">More</button>')
    site = serve({"/": html, "/failing": Answer(status=500), "*": pans})
    result = render(site, deny="denied", settings={"RETRY_TIMES": 0})
    assert not result.report["complete"]
    assert {"/more", "/denied"}.isdisjoint(site.asked)


def test_nothing_else_is_pressed(render, serve):
    tell = "onclick=\"fetch('/pressed')\""
    pages = {
        "/form": listing(f"<form><button type=button {tell}>More</button></form>"),
        "/delete": listing(f"<button {tell}>Delete all</button>"),
        "/record": listing("", "list.querySelector('li:last-child').append(beside)").replace(
            "<ul", f"<button id=beside {tell}>More</button><ul"
        ),
        "/hidden": listing(f"<button style='display: none' {tell}>More</button>"),
        "/prose": listing(f"<p>Would you like our letter?</p><button {tell}>Kyllä</button>"),
    }
    site = serve(pages | {"/": "".join(f"<a href={url}>.</a>" for url in pages), "*": pans})
    render(site)
    assert "/pressed" not in site.asked


def test_with_credentials_only_a_named_control_is_pressed(render):
    site = {"/": LISTINGS["div"], "*": pans}
    result = render(site, auth="me:secret")
    assert (len(result.pages), result.report["complete"]) == (4, False)
    assert "render_press" in result.stderr
    site = {"/": LISTINGS["button"].replace("Copper pan", "Pan ${3 * n + at}"), "*": pans}
    result = render(site, auth="me:secret", render_press="ul + button")
    assert (len(result.pages), result.report["complete"]) == (13, True)


def test_a_selector_that_the_browser_refuses_is_an_error(render):
    assert "does not take" in render({"/": "<script></script>"}, render_press="a::text", status=2).stderr


def test_a_button_in_doubt_sends_only_what_could_ask_for_more(render, serve):
    site = serve({"/": listing("<button onclick=\"fetch('/nollaa')\">Nollaa</button>"), "*": pans})
    result = render(site)
    assert "/nollaa" not in site.asked
    assert 'A listing may go on behind "Nollaa"' in result.stderr


def test_a_button_is_followed_when_its_label_changes(render):
    button = "<button onclick=\"more(); if (n == 2) this.textContent = 'Show the last 3'\">More</button>"
    assert "/pan11" in render({"/": listing(button), "*": pans}).pages
