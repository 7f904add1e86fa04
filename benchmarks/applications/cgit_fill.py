"""Write the repositories, add them to cgitrc, and print the rows of the truth."""

import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath

from content import AUTHORS, Maker, Page, row

maker = Maker("cgit", "en_US")


def word() -> str:
    return maker.page("word", 1, 1).slug


def git(folder: Path, *arguments: str, **environment: str) -> str:
    environment["PATH"] = os.environ["PATH"]
    return subprocess.check_output(["git", "-C", folder, *arguments], env=environment, text=True).strip()


def add_repository(repo: Page, suffix: str, others: list[Page]) -> Path:
    """Make four commits, with a tag at every second one."""
    folder = Path("repositories", repo.slug).absolute()
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    module = word()
    folders = ["", "src/", "src/", f"src/{module}/", f"src/{module}/", "tests/"]
    files = ["README.html", *(f"{maker.random.choice(folders)}{word()}.{suffix}" for _ in range(6))]
    files += [f"docs/{word()}.txt" for _ in range(maker.random.randint(1, 3))]
    date = datetime(2024, 1, 8, 9, tzinfo=UTC)
    for number in range(4):
        for name in files[number::4]:
            if name == "README.html":
                text = maker.html(repo, others)
            else:
                text = "\n".join(
                    f'{word()} = "{maker.sentence()}"' for _ in range(maker.random.randint(2, 9))
                )
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text + "\n")
        author = maker.random.choice(AUTHORS)
        date += timedelta(hours=maker.random.randint(50, 900))
        identity = {"NAME": author, "EMAIL": f"{author}@example.org", "DATE": date.isoformat()}
        variables = {
            f"GIT_{r}_{key}": value for r in ("AUTHOR", "COMMITTER") for key, value in identity.items()
        }
        git(folder, "add", ".")
        git(folder, "commit", "-qm", maker.phrase(3, 6), "-m", maker.sentence(), **variables)
        row(f"{repo.url}commit/?id={git(folder, 'rev-parse', 'HEAD')}", f"{repo.url}log/", "commit")
        if number % 2:
            tag = f"v1.{number // 2}"
            git(folder, "tag", "-am", maker.sentence(), tag, **variables)
            row(f"{repo.url}tag/?h={tag}", f"{repo.url}refs/", "tag")
    # cgit takes a repository's idle time from this file.
    os.utime(folder / ".git/refs/heads/main", (date.timestamp(), date.timestamp()))
    for line in git(folder, "ls-tree", "-rt", "HEAD").splitlines():
        path, kind = PurePosixPath(line.split()[3]), "folder" if line.split()[1] == "tree" else "file"
        row(f"{repo.url}tree/{path}", f"{repo.url}tree/{path.parent if path.parent.name else ''}", kind)
    row(repo.url, "/", "repository")
    row(f"{repo.url}tree/", repo.url, "folder")
    for tab in ("about", "refs", "log"):
        row(f"{repo.url}{tab}/", repo.url, "list")
    # These two tabs repeat the newest commit.
    for tab in ("commit", "diff"):
        row(f"{repo.url}{tab}/", repo.url, "optional")
    return folder / ".git"


def main() -> None:
    repos = [maker.page("repository", 1, 2) for _ in range(4)]
    for repo in repos:
        repo.url = f"/{repo.slug}.git/"
    Path("about.html").write_text(maker.html(maker.home, repos))
    row("/?p=about", "/", "list")
    lines = [f"root-title={maker.home.title}", f"root-desc={maker.phrase(4, 7)}"]
    for number, (repo, suffix) in enumerate(zip(repos, ("py", "rb", "js", "lua"), strict=True)):
        if number % 2 == 0:
            lines.append(f"section={maker.phrase(1, 2)}")
        lines += [
            f"repo.url={repo.slug}.git",
            f"repo.path={add_repository(repo, suffix, repos)}",
            f"repo.desc={maker.phrase(4, 8)}",
            f"repo.owner={maker.random.choice(AUTHORS)}",
        ]
    with Path("cgitrc").open("a") as settings:
        print(*lines, sep="\n", file=settings)


if __name__ == "__main__":
    main()
