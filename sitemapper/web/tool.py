"""A page tool as a process of its own. What it writes on standard error is for the form to show."""

import sys

from sitemapper.cli.dispatch import run_command
from sitemapper.model.errors import SitemapperError

if __name__ == "__main__":
    try:
        sys.exit(run_command(sys.argv[1:]))
    except SitemapperError as error:
        sys.exit(str(error))
