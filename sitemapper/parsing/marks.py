"""What a page's markup says of its links."""

from collections.abc import Mapping, Sequence

from turbohtml import Document, Element

from sitemapper.model.policy import Policy

_METHODS = ("data-method", "data-turbo-method", "data-ajax-method", "up-method")
_VERBS = [f"[{prefix}hx-{verb}]" for prefix in ("", "data-") for verb in ("post", "put", "patch", "delete")]
_QUESTIONS = ("data-confirm", "data-turbo-confirm", "data-ajax-confirm", "up-confirm", "hx-confirm")
# A script sends these by another method than GET, so a plain link may share the URL.
_METHOD_LINKS = ", ".join([*(f'[{name}]:not([{name}="get" i])' for name in _METHODS), *_VERBS])
_CONFIRMED_LINKS = ", ".join([*(f"[{name}]" for name in _QUESTIONS), '[onclick*="confirm" i]'])
_MARKED_LINKS = f"a:is({_METHOD_LINKS}, {_CONFIRMED_LINKS})"
_NOFOLLOW_LINKS = "[rel~=nofollow i]"
# How wikis mark a link to a page that nobody has written. It is only a reason to ask.
_UNWRITTEN_LINKS = "a.new, a.missing, a.nonexistent, a.createlink, a.wikilink2"
_FRAME = "nav, header, footer, [role=navigation]"
_MAX_COMMAND_LENGTH = 40


def action_selector(policy: Policy) -> str:
    """For links that only a browser can see."""
    has_credentials = policy.actions and policy.actions.has_credentials
    return ", ".join([_METHOD_LINKS, _CONFIRMED_LINKS, *([_NOFOLLOW_LINKS] if has_credentials else [])])


class MarkReader:
    """*indexes* gives the place in *urls* of each link's target."""

    def __init__(self, document: Document, indexes: Mapping[Element, int], urls: Sequence[str]) -> None:
        self._document = document
        self._indexes = indexes
        self._urls = urls

    def actions(self, policy: Policy) -> list[str]:
        """The targets that this page offers as something to do, and not to read."""
        rules = policy.actions
        if not rules or policy.is_folder:
            return []
        # Few pages have any, so one search comes first.
        has_marks = self._document.select_one(_MARKED_LINKS) is not None
        doubtful = set(self._select(_METHOD_LINKS) if has_marks else ())
        certain = self._select(_CONFIRMED_LINKS) if has_marks else []
        if rules.has_credentials:
            doubtful.update(
                link
                for link in self._select(_NOFOLLOW_LINKS)
                if self._urls[self._indexes[link]] in policy.scope
            )
            certain += [
                link
                for link, text in self._short_texts()
                if rules.text_acts(text, self._urls[self._indexes[link]])
            ]
        if not (doubtful or certain):
            return []
        plain = {index for link, index in self._indexes.items() if link not in doubtful}
        marked = (set(self._indexes.values()) - plain) | {self._indexes[link] for link in certain}
        return [
            url for index in sorted(marked) if index >= 0 and not rules.is_allowed(url := self._urls[index])
        ]

    def offers_logout(self, policy: Policy) -> bool:
        rules = policy.actions
        if not rules or not rules.has_credentials:
            return False
        return any(rules.logs_out(" ".join(each.text.split())) for each in self._document.select("a, button"))

    def unwritten(self) -> list[str]:
        links = (link for link in self._select(_UNWRITTEN_LINKS) if not link.closest(_FRAME))
        return [*dict.fromkeys(self._urls[self._indexes[link]] for link in links)]

    def _select(self, selector: str) -> list[Element]:
        return [link for link in self._document.select(selector) if self._indexes.get(link, -1) >= 0]

    def _short_texts(self) -> list[tuple[Element, str]]:
        texts = ((link, " ".join(link.text.split())) for link, index in self._indexes.items() if index >= 0)
        return [(link, text) for link, text in texts if len(text) <= _MAX_COMMAND_LENGTH]
