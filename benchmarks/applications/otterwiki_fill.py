"""Write the wiki's git repository, and print the rows of the truth."""

import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import quote

from content import AUTHORS, Maker, Page, row, rows

REPOSITORY = Path("repository")


def git(*arguments: str, **environment: str) -> str:
    environment["PATH"] = os.environ["PATH"]
    return subprocess.check_output(["git", "-C", REPOSITORY, *arguments], env=environment, text=True).strip()


def link(page: Page) -> str:
    return f"[{page.title}]({quote(page.url)})"


def main() -> None:
    maker = Maker("otterwiki", "nl_NL")
    pages = maker.tree(30, sections=4)
    for page in pages:
        page.kind, page.url = "page", "/" + "/".join(step.title for step in page.trail)
    REPOSITORY.mkdir()
    git("init", "-q", "-b", "main")
    date = datetime(2024, 1, 8, 9, tzinfo=UTC)
    # A revision edits several pages, which keeps the log short.
    created = [maker.home, *pages]
    edited = [page for page in created for _ in range(maker.random.randint(1, 2))]
    maker.random.shuffle(edited)
    edits = created + edited
    for start in range(0, len(edits), 4):
        for page in edits[start : start + 4]:
            file = REPOSITORY / f"{page.url[1:] or 'Home'}.md"
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.exists():
                text = f"{file.read_text()}\n{maker.sentence()}\n"
            else:
                text = f"# {page.title}\n\n{maker.markdown(page, pages, link, contents=0.5)}"
            file.write_text(text)
        author = maker.random.choice(AUTHORS)
        date += timedelta(hours=maker.random.randint(5, 200))
        identity = {"NAME": author, "EMAIL": f"{author}@example.org", "DATE": date.isoformat()}
        variables = {
            f"GIT_{r}_{key}": value for r in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        git("add", ".")
        git("commit", "-qm", maker.phrase(2, 5), **variables)
        # Only the changelog lists it, and that is noindex.
        row(f"/-/commit/{git('rev-parse', 'HEAD')[:6]}", "", "commit")
    rows(pages)
    row("/-/changelog", "/", "noindex")
    row("/-/index", "/", "list")
    for name in ("about", "help", "login"):
        row(f"/-/{name}", "/", "optional")
    for name in ("admin", "plugins", "syntax"):
        row(f"/-/help/{name}", "/-/help", "optional")
    for name in ("register", "lost_password"):
        for parent in ("/", "/-/login"):
            row(f"/-/{name}", parent, "optional")


if __name__ == "__main__":
    main()
