"""Fill Gitea through its API, and print the rows of the truth. With `dates`, fix its records' dates."""

import json
import os
import socket
import sqlite3
import subprocess
import sys
import time
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path, PurePosixPath
from typing import Any

from content import AUTHORS, Maker, row

START = datetime(2024, 2, 5, 9, tzinfo=UTC)
PASSWORD = os.environ["PASSWORD"]
maker = Maker("forge", "en_US")


def api(path: str, method: str = "", user: str = "admin", **fields: object) -> Any:
    connection = HTTPConnection("127.0.0.1")
    connection.sock = socket.socket(socket.AF_UNIX)
    connection.sock.connect("gitea.sock")
    headers = {
        "Authorization": "Basic " + encode(f"admin:{PASSWORD}"),
        "Content-Type": "application/json",
        "Sudo": user,
    }
    connection.request(method or ("POST" if fields else "GET"), f"/api/v1{path}", json.dumps(fields), headers)
    response = connection.getresponse()
    body = response.read()
    connection.close()
    if response.status >= 400:
        raise RuntimeError(f"{path}: {response.status} {body!r}")
    return json.loads(body or "null")


def encode(text: str) -> str:
    return b64encode(text.encode()).decode()


def word() -> str:
    return maker.page("word", 1, 1).slug


def prose() -> str:
    return maker.markdown(maker.home, [])


def under(path: str, parents: list[str], kind: str) -> None:
    for parent in parents:
        row(path, parent, kind)


def add_code(repo: str, user: str, suffix: str) -> None:
    """Make three commits, with a release at each of the last two."""
    commits = [
        ["README.md", f"src/{word()}.{suffix}"],
        [f"src/{word()}/{word()}.{suffix}", f"docs/{word()}.md"],
        [f"docs/{word()}.md", f"src/{word()}.{suffix}"],
    ]
    person = {"name": user, "email": f"{user}@example.org"}
    for number, paths in enumerate(commits):
        date = (START + timedelta(days=9 * number)).isoformat()
        texts = {p: prose() if p.endswith(".md") else f'{word()} = "{maker.sentence()}"\n' for p in paths}
        commit = api(
            f"/repos{repo}/contents",
            user=user,
            message=maker.phrase(3, 6),
            author=person,
            committer=person,
            dates={"author": date, "committer": date},
            files=[{"operation": "create", "path": p, "content": encode(text)} for p, text in texts.items()],
        )["commit"]["sha"]
        row(f"{repo}/commit/{commit}", f"{repo}/commits/branch/main", "commit")
        # Gitea records a push in the background.
        for _ in range(100):
            if not api(f"/repos{repo}")["empty"]:
                break
            time.sleep(0.2)
        if number:
            tag = f"v1.{number - 1}.0"
            api(
                f"/repos{repo}/releases",
                user=user,
                tag_name=tag,
                name=tag,
                target_commitish=commit,
                body=prose(),
            )
            row(f"{repo}/releases/tag/{tag}", f"{repo}/releases", "release")
    for entry in api(f"/repos{repo}/git/trees/{commit}?recursive=true")["tree"]:
        path = PurePosixPath(entry["path"])
        parent = f"{repo}/src/branch/main/{path.parent}" if path.parent.name else repo
        row(f"{repo}/src/branch/main/{path}", parent, "folder" if entry["type"] == "tree" else "file")


def add_issues(repo: str, user: str, count: int) -> None:
    labels = [api(f"/repos{repo}/labels", name=name, color="#336699")["id"] for name in ("bug", "feature")]
    milestone = api(f"/repos{repo}/milestones", title="v2.0.0", description=maker.sentence())["id"]
    row(f"{repo}/milestone/{milestone}", f"{repo}/milestones", "milestone")
    for index in range(count):
        planned = index % 3 == 0
        number = api(
            f"/repos{repo}/issues",
            user=user if planned else maker.random.choice(AUTHORS),
            title=maker.phrase(3, 7),
            body=prose(),
            milestone=milestone if planned else 0,
            closed=index % 5 == 4,
        )["number"]
        api(f"/repos{repo}/issues/{number}/labels", user=user, labels=[maker.random.choice(labels)])
        for author in maker.random.sample(AUTHORS, maker.random.randint(0, 2)):
            api(f"/repos{repo}/issues/{number}/comments", user=author, body=maker.sentence())
        row(f"{repo}/issues/{number}", f"{repo}/issues", "issue")


def add_wiki(repo: str, count: int) -> None:
    """The API cannot date a wiki's commits, so its one commit is replaced by one made here."""
    api(f"/repos{repo}/wiki/new", title="Home", content_base64=encode("Home"))
    pages = [maker.page("wiki", 1, 3) for _ in range(count)]
    names = {page: page.title.replace(" ", "-") for page in pages}
    folder = Path("wikis" + repo)
    folder.mkdir(parents=True)
    contents = "".join(f"- [{page.title}]({name})\n" for page, name in names.items())
    (folder / "Home.md").write_text(f"{prose()}\n{contents}")
    for page, name in names.items():
        (folder / f"{name}.md").write_text(maker.markdown(page, pages, lambda p: f"[{p.title}]({names[p]})"))
        under(f"{repo}/wiki/{name}", [f"{repo}/wiki", f"{repo}/wiki/?action=_pages"], "wiki")
    environment = {"PATH": os.environ["PATH"]}
    for role in ("AUTHOR", "COMMITTER"):
        for key, value in {
            "NAME": "editor",
            "EMAIL": "editor@example.org",
            "DATE": START.isoformat(),
        }.items():
            environment[f"GIT_{role}_{key}"] = value
    bare = f"data/gitea-repositories{repo}.wiki.git"
    for place, *command in (
        (folder, "init", "-q"),
        (folder, "add", "."),
        (folder, "commit", "-qm", "Write the wiki"),
        (bare, "fetch", "-q", folder.resolve(), "+HEAD:refs/heads/main"),
    ):
        subprocess.run(["git", "-C", place, *command], env=environment, check=True)
    row(f"{repo}/wiki", repo, "wiki")
    row(f"{repo}/wiki/?action=_pages", f"{repo}/wiki", "list")


def add_repository(owner: str, user: str, suffix: str, issues: int, wiki: int) -> None:
    path = "/user/repos" if owner == user else f"/orgs/{owner}/repos"
    made = api(path, user=user, name=maker.page("name", 1, 2).slug, description=maker.sentence())
    repo = "/" + made["full_name"]
    under(repo, [f"/{owner}", "/explore/repos"], "repository")
    add_code(repo, user, suffix)
    add_issues(repo, user, issues)
    if wiki:
        add_wiki(repo, wiki)
    else:
        api(f"/repos{repo}", "PATCH", has_wiki=False)
    for fan in maker.random.sample(AUTHORS, 2):
        api(f"/user/starred{repo}", "PUT", user=fan)
    for tab in ("issues", "pulls", "releases", "activity", "branches", "commits/branch/main"):
        row(f"{repo}/{tab}", repo, "list")
    for tab in ("stars", "watchers", "forks"):
        row(f"{repo}/{tab}", repo, "list")
    for tab, above in {"tags": "releases", "labels": "issues", "milestones": "issues"}.items():
        under(f"{repo}/{tab}", [repo, f"{repo}/{above}"], "list")
    for tab in ("contributors", "code-frequency", "recent-commits"):
        row(f"{repo}/activity/{tab}", f"{repo}/activity", "list")


def fill() -> None:
    for name in AUTHORS:
        api(
            "/admin/users",
            username=name,
            full_name=maker.phrase(2, 2).title(),
            email=f"{name}@example.org",
            password=PASSWORD,
            must_change_password=False,
        )
    organisation = word()
    api("/orgs", user=AUTHORS[0], username=organisation, description=maker.sentence())
    api(f"/orgs/{organisation}/public_members/{AUTHORS[0]}", "PUT", user=AUTHORS[0])
    add_repository(organisation, AUTHORS[0], "py", issues=12, wiki=5)
    add_repository(organisation, AUTHORS[0], "js", issues=6, wiki=0)
    add_repository(AUTHORS[3], AUTHORS[3], "rb", issues=5, wiki=3)

    row("/explore/repos", "/", "list")
    for tab in ("users", "organizations"):
        under(f"/explore/{tab}", ["/", "/explore/repos"], "list")
    row(f"/{organisation}", "/explore/organizations", "organisation")
    row(f"/org/{organisation}/members", f"/{organisation}", "list")
    for name in (organisation, "admin", *AUTHORS):
        row(f"/{name}/-/projects", f"/{name}", "list")
    for name in ("admin", *AUTHORS):
        row(f"/{name}", "/explore/users", "user")
        for tab in ("activity", "stars", "followers", "following"):
            row(f"/{name}?tab={tab}", f"/{name}", "list")
    row("/user/login", "/", "optional")
    for form in ("sign_up", "forgot_password"):
        under(f"/user/{form}", ["/", "/user/login"], "optional")


def fix_dates() -> None:
    """Date each record by its id, so that pages and the order of lists are the same on every build."""
    with sqlite3.connect("data/gitea.db") as database:
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
            " AND c.name IN ('created_unix', 'updated_unix', 'closed_unix')"
        )
        for table, column in columns.fetchall():
            database.execute(
                f'UPDATE "{table}" SET {column} = ? + rowid * 40000 WHERE {column} > 0',
                [int(START.timestamp())],
            )
    database.close()


if __name__ == "__main__":
    fix_dates() if sys.argv[1:] == ["dates"] else fill()
