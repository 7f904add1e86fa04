"""A page tool as a process of its own. The page's URL may hold a login, and so comes on standard input."""

import json
import sys

from sitemapper.api.messages import encode_error
from sitemapper.cli.dispatch import run_command
from sitemapper.model.errors import SitemapperError

if __name__ == "__main__":
    try:
        sys.exit(run_command([*sys.argv[1:], sys.stdin.read()]))
    except SitemapperError as error:
        sys.exit(json.dumps(encode_error(error)))
