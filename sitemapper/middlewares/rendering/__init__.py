"""Running pages in Chromium. Only the modules inside need the `render` extra."""

import os
import shutil
from typing import Any

from scrapy.settings import BaseSettings

from sitemapper.model.errors import UsageError, require_extra

# The first is a build without windows, which takes half the time.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# The browser itself can reach nothing: whatever a page gets, it gets from the crawler.
_WITHOUT_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--block-new-web-contents",
]
# A script is then compiled as soon as it has come, and not in the background where nobody can wait for it.
_WITHOUT_STREAMING = "--js-flags=--no-script-streaming"


def browser_settings(settings: BaseSettings) -> dict[str, Any]:
    """Return the settings for scrapy-playwright. Raise if it or the browser is missing."""
    require_extra("render", "render", "scrapy_playwright")
    launch = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    named = settings["SITEMAPPER_CHROMIUM"] or launch.get("executable_path")
    program = next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None)
    if not program:
        raise UsageError(
            f"`render` needs Chromium, and {f'{named} is no program' if named else 'none is on PATH'}; "
            "install it (apt install chromium), or give its path in the setting SITEMAPPER_CHROMIUM"
        )
    # Chromium refuses to start in its sandbox as root.
    launch.setdefault("chromium_sandbox", not hasattr(os, "geteuid") or os.geteuid() != 0)
    launch |= {
        "executable_path": program,
        "args": [*launch.get("args", []), *_WITHOUT_NETWORK, _WITHOUT_STREAMING],
        # Ctrl-C is for the crawler to handle.
        "handle_sigint": False,
    }
    return {"PLAYWRIGHT_LAUNCH_OPTIONS": launch}
