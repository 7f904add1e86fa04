"""File a library's issues, then print a row for each page that the tracker's database implies."""

import sys
from itertools import product

from roundup import date, instance

PLACES = [
    "Accueil",
    "Salle de lecture",
    "Réserve",
    "Coin des enfants",
    "Atelier",
    "Bibliobus",
    "Grenier",
    "Cour",
]
FAULTS = [
    "lampe grillée",
    "étagère bancale",
    "porte qui grince",
    "radiateur froid",
    "prise cassée",
    "affiche périmée",
    "fuite d'eau",
    "horloge arrêtée",
]


def fill(db) -> None:
    keywords = {place: db.keyword.create(name=place) for place in PLACES}
    for number, (place, fault) in enumerate(product(PLACES, FAULTS)):
        texts = [f"{place} : {fault} depuis lundi.", "Je passe demain."][: 1 + number % 2]
        db.issue.create(
            title=f"{place} : {fault}",
            keyword=[keywords[place]],
            priority=str(1 + number % 5),
            status=db.status.lookup("resolved" if number % 9 == 0 else "in-progress"),
            messages=[db.msg.create(content=text, author=db.getuid(), date=date.Date()) for text in texts],
        )
    db.commit()


def rows(db):
    yield "/", "", "home"
    yield "/issue", "", "index-orphan"
    for page in ("issue?@template=search", "user?@template=register", "user?@template=forgotten"):
        yield f"/{page}", "", "service-orphan"
    for number in db.issue.list():
        # The lists that are linked leave out resolved issues.
        listed = db.issue.get(number, "status") != db.status.lookup("resolved")
        yield f"/issue{number}", "/", "issue" if listed else "issue-orphan"
        for message in db.issue.get(number, "messages"):
            yield f"/msg{message}", f"/issue{number}", "message-orphan"


if __name__ == "__main__":
    database = instance.open(sys.argv[1]).open("admin")
    fill(database)
    for row in rows(database):
        print(*row, sep="\t")
