"""The form's crawls and downloads, each as a process of its own."""

import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from sitemapper.analysis.site import Site
from sitemapper.api.child import main


def _open(arguments: dict[str, Any]) -> AbstractContextManager[Site]:
    from sitemapper.web.views import open_scan

    crawl, compares = arguments.pop("crawl"), arguments.pop("compares")
    return open_scan(Path(arguments["db"]), crawl, compares, **arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], _open))
