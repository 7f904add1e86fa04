"""Parts of sites that scripts make."""

import json

from tests.support.web import Answer, page


def script(code):
    return Answer(code, type="text/javascript")


def adding(*hrefs):
    return f"document.body.insertAdjacentHTML('beforeend', {json.dumps(page(*hrefs))});"
