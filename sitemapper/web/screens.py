"""What the form's request handlers share."""

from pathlib import Path
from typing import Any

from aiohttp import web

from sitemapper.exporters.templating import environment
from sitemapper.web.wording import in_form_words


class Screens:
    """Renders the form's templates. *known* is what each of them may use."""

    def __init__(self, root: str, **known: object) -> None:
        self.root = root
        self._templates = environment("sitemapper.web", "sitemapper.exporters.html")
        self._templates.filters["in_form_words"] = in_form_words
        self._templates.globals.update(root=root, **known)

    def page(self, template: str, status: int = 200, **context: Any) -> web.Response:
        return web.Response(text=self._render(template, context), status=status, content_type="text/html")

    def not_found(self, what: str) -> web.HTTPNotFound:
        return web.HTTPNotFound(text=self._render("missing.html", {"what": what}), content_type="text/html")

    def see(self, path: str = "") -> web.HTTPSeeOther:
        """A browser is redirected after every POST, as it cannot go Back to its answer."""
        return web.HTTPSeeOther(self.root + path)

    def _render(self, template: str, context: dict[str, Any]) -> str:
        return self._templates.get_template(template).render(context)


def is_from_browser(request: web.Request) -> bool:
    return "text/html" in request.headers.get("Accept", "")


async def text_fields(request: web.Request) -> dict[str, str]:
    return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}


def as_attachment(file: str | Path) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{Path(file).name}"'}
