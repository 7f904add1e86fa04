"""The form's crawls and exports, each as a process of its own that also knows the form's views."""

import sys

from sitemapper.api.child import main
from sitemapper.exporters import FORMATS
from sitemapper.web.views import VIEWS

if __name__ == "__main__":
    FORMATS.update(VIEWS)
    sys.exit(main(sys.argv[1]))
