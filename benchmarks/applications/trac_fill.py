"""Write a project's wiki and tickets, then print a row for each page that its database implies."""

import sys
from itertools import product

from trac.env import Environment
from trac.ticket.model import Milestone, Ticket
from trac.web.href import Href
from trac.wiki.model import WikiPage

PAGES = {
    "Aufbau": ["Mast", "Gehäuse", "Stromversorgung"],
    "Aufbau/Stromversorgung": ["Akku", "Solarzelle"],
    "Sensoren": ["Wind", "Regen", "Luftdruck", "Temperatur"],
    "Betrieb": ["Wartung", "Eichung", "Datenexport"],
}
PARTS = ["Windmesser", "Regenwippe", "Barometer", "Thermometer", "Funkmodul", "Laderegler"]
FAULTS = ["fällt bei Frost aus", "meldet zu selten", "braucht zu viel Strom", "fehlt in der Anleitung"]


def write(env: Environment, name: str, text: str) -> None:
    page = WikiPage(env, name)
    page.text = f"= {name.rpartition('/')[2]} =\n\n{text}\n"
    page.save("admin", "")


def fill(env: Environment) -> None:
    for name, children in PAGES.items():
        for child in children:
            write(env, f"{name}/{child}", "Entwurf.")
            write(env, f"{name}/{child}", f"Was wir über {child} wissen. Siehe auch #{len(child)}.")
        write(env, name, "\n".join(f' * [wiki:"/{name}/{child}" {child}]' for child in children))
    write(env, "WikiStart", "\n".join(f" * [wiki:{name}]" for name in PAGES if "/" not in name))
    for number, (part, fault) in enumerate(product(PARTS, FAULTS)):
        ticket = Ticket(env)
        ticket.populate(
            {
                "summary": f"{part} {fault}",
                "description": "Am Mast beobachtet, siehe [wiki:Betrieb/Wartung].",
                "reporter": ("anke", "jonas", "mehmet")[number % 3],
                "milestone": f"milestone{1 + number % 4}",
                "status": "new",
            }
        )
        ticket.insert()
        if number % 5 == 0:
            ticket.populate({"status": "closed", "resolution": "fixed"})
            ticket.save_changes("admin", "Behoben.")


def rows(env: Environment):
    href = Href("")
    yield "/", "", "home"
    for path in (href.wiki(), href.wiki("WikiStart")):
        yield path, "", "home-duplicate"
    for name in ("roadmap", "report", "timeline"):
        yield href(name), "", "index"
    for name in ("search", "query", "about", "prefs"):
        yield href(name), "", "service-orphan"
    for panel in ("advanced", "localization", "notification", "userinterface"):
        yield href.prefs(panel), href.prefs(), "service-orphan"
    for name, author in env.db_query("SELECT DISTINCT name, author FROM wiki WHERE name != 'WikiStart'"):
        above = name.rpartition("/")[0]
        yield href.wiki(name), above and href.wiki(above), "help-noindex" if author == "trac" else "wiki"
    for milestone in Milestone.select(env):
        yield href.milestone(milestone.name), href.roadmap(), "milestone"
    for (number,) in env.db_query("SELECT id FROM ticket"):
        yield href.ticket(number), "", "ticket"
    for (number,) in env.db_query("SELECT id FROM report"):
        yield href.report(number), href.report(), "report-orphan"


if __name__ == "__main__":
    project = Environment(sys.argv[1])
    fill(project)
    for row in rows(project):
        print(*row, sep="\t")
