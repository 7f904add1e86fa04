"""Telling links that do something from links that show something.

A request cannot be taken back, so unlike everything else this must be judged before asking. This module goes
by the URL and by words. With credentials, the page's markup and the site's answers count too.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from sitemapper.model.parameters import (
    MASK,
    PROGRAM,
    TOKEN_NAME,
    Parameter,
    is_token,
    parameters_of,
    path_of,
    with_value,
)
from sitemapper.model.policy import Patterns, matches
from sitemapper.model.urls import origin_of
from sitemapper.parsing.http.media import names_embedded_file


def _any_of(words: str) -> str:
    """Return a regex group that matches any of the words. A hyphen stands for any separator, or none."""
    return f"(?:{'|'.join(words.split()).replace('-', '[ _.-]?')})"


_LOGOUT = _any_of(
    "log-out log-off sign-out sign-off abmelden ausloggen (?:se-)?d[eé]connecter d[eé]connexion "
    "cerrar-sesi[oó]n desconectar terminar-sess[aã]o disconnetti uitloggen afmelden "
    "wyloguj(?:-się)? odhl[aá]sit(?:-se)? logga-ut logg-ut log-ud kirjaudu-ulos "
    "выйти ログアウト 退出登录 登出 로그아웃"
)
_CHANGE = _any_of(
    "delete remove destroy untrash revoke unsubscribe "
    "l(?:ö|oe?)schen entfernen supprimer effacer eliminar borrar excluir elimina cancella "
    "verwijder(?:en)? usu[nń] smazat ta-bort slett? poista удалить 削除 删除 삭제"
)
# These are ordinary words too, so in a path they count only with credentials.
_AMBIGUOUS_LOGOUT = _any_of("abmeldung salir sair esci [cç][iı]k[iı][sş] выход 退出")
_AMBIGUOUS_CHANGE = _any_of("del trash remover purge erase")
# These are as often the subject of a page, so they count only beside other signs.
_MILD_CHANGE = _any_of(
    "add empty clear cancel approve unapprove reject publish unpublish activate deactivate enable disable "
    "toggle reset revert restore rollback vote upvote downvote like unlike follow unfollow subscribe "
    "unwatch lock unlock ban unban mark(?:-all)?(?:-as)?-(?:un)?read spam duplicate close reopen buy "
    "hinzuf(?:ü|ue?)gen ajouter a(?:ñ|n)adir agregar aggiungi adicionar toevoegen dodaj"
)
# These show a page to a visitor, and may change or lock something for a member.
_MEMBERS_CHANGE = _any_of("edit cut copy paste move rename")
_BASKET = _any_of(
    "(?:shopping-)?cart basket bag wish-list compare warenkorb merkzettel panier carrito cesta carrello "
    "carrinho winkelwagen winkelmand koszyka?"
)
_ACCOUNT = _any_of(
    "my-account accounts? auth users? members? customers? sessions? profile konto compte cuenta"
)

_ANY_CHANGE = rf"(?:{_CHANGE}|{_AMBIGUOUS_CHANGE}|{_MILD_CHANGE}|{_MEMBERS_CHANGE})"
_IS_LOGOUT = re.compile(rf"(?:(?:user|member|do|special|spezial)[ _.:-]?)*{_LOGOUT}")
_MAY_BE_LOGOUT = re.compile(rf"(?:\w+[ _.:-])?(?:{_LOGOUT}|{_AMBIGUOUS_LOGOUT})|{_IS_LOGOUT.pattern}")
_IS_CHANGE = re.compile(_CHANGE)
_IS_VERB = re.compile(_ANY_CHANGE)
# A verb with what it acts on, as in delete_post, post-delete and deleteuser.
_NAMES_CHANGE = re.compile(rf"{_CHANGE}(?:[_.-]\w+){{0,2}}|\w+[_.-]{_CHANGE}|(?:delete|remove)(?![ds]$)\w+")
_MAY_NAME_CHANGE = re.compile(
    rf"{_ANY_CHANGE}(?:[_.-]\w+){{0,2}}|(?:\w+[_.-]){{1,2}}{_ANY_CHANGE}|{_NAMES_CHANGE.pattern}"
)
_IS_COMMAND = re.compile(rf"{_AMBIGUOUS_CHANGE}|{_MILD_CHANGE}")
_IS_PURCHASE = re.compile(
    rf"(?:{_MILD_CHANGE}|{_CHANGE}|in)[_-]?(?:to|2|from|au|al|den|do)?[_-]?{_BASKET}"
    rf"|{_BASKET}[_/.-]?(?:{_MILD_CHANGE}|{_CHANGE})|buy[_-]?now"
)
_IS_ACCOUNT = re.compile(rf"{_ACCOUNT}|admin|[a-z]{{2}}(?:[_-][a-z]{{2}})?|.*\.php")
_CHOOSES_ACTION = re.compile(r"[@_]?(?:action|act|do|op|cmd|task|aktion|accion|azione|acao|actie|akcja)")
_MAY_CHOOSE_ACTION = re.compile(r"a|mode|method|func(?:tion)?|command|route|controller")
_ONLY_SHOWS = re.compile(
    r"|.*(?:view|show|list|read|display|browse|index|search|history|revisions|diff|print|info|detail).*"
)
# With credentials, a random value under one of these names is a private key.
_KEY_NAME = re.compile(r"(?:.*[_-]|api|access|auth|feed|private)?(?:key|secret|sig|signature|auth)")
_RANDOM = re.compile(
    r"(?=.*\d)(?:(?=.*[a-z]).{6,}|.{10,})|[\dA-F]{6,}|(?=.+[A-Z])(?=.*[a-z]).{8,}|[a-f]{8,}|\w{20,}"
)
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{24,40}")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FILE = re.compile(r"\.\w{2,6}$")
_SAYS_LOGOUT = re.compile(rf"\W*(?:{_LOGOUT}|{_AMBIGUOUS_LOGOUT})\W*(?:\(.*\))?", re.IGNORECASE)
_SAYS_CHANGE = re.compile(
    rf"\W*(?:(?:{_CHANGE}|trash)(?: \W?\w+){{0,2}}|(?:\w+ ){{1,2}}(?:{_CHANGE}|trash)|{_ANY_CHANGE})\W*",
    re.IGNORECASE,
)
# Chinese and Japanese have no spaces, so only Latin letters count as part of a word.
_MENTIONS_ACTION = re.compile(
    rf"(?<![a-zà-ž])(?:{_LOGOUT}|{_ANY_CHANGE}|{_BASKET})(?![a-zà-ž])", re.IGNORECASE
)
_ROUTE_MARK = re.compile("/?#!?/?")


@dataclass(frozen=True, slots=True, eq=False)
class ActionRules:
    """Recognises action links: only unmistakable ones without credentials, and likely ones too with them."""

    has_credentials: bool = False
    allowed: Patterns = ()
    _listed: set[str] = field(default_factory=set)

    def vouch_for(self, urls: Iterable[str]) -> None:
        """Allow URLs that the site's own sitemap lists, as they are pages. Does nothing with credentials."""
        self._listed.update(() if self.has_credentials else filter(self.acts, urls))

    def is_allowed(self, url: str) -> bool:
        return url in self._listed or matches(url, self.allowed)

    def acts(self, url: str, is_internal: bool = True) -> bool:
        """Whether the URL itself says that it does something."""
        path = unquote_plus(_ROUTE_MARK.sub("/", path_of(url).removeprefix(origin_of(url))))
        is_strict, parameters = self.has_credentials and is_internal, parameters_of(url)
        if any(each.value == MASK for each in parameters):
            return True
        acts = (
            (_path_may_act if is_strict else _path_acts)(path, bool(parameters))
            or any(map(_names_change, parameters))
            or bool(self._tokens_in(url, is_strict))
            or (is_strict and not _is_file(path) and any(map(_may_name_change, parameters)))
        )
        return acts and not self.is_allowed(url)

    def masked(self, url: str) -> str:
        """Return a URL of the site with the tokens masked that mark it as an action."""
        tokens = self._tokens_in(url, self.has_credentials)
        for parameter in tokens if tokens and not self.is_allowed(url) else ():
            url = with_value(url, parameter, MASK)
        return url

    def logs_out(self, text: str) -> bool:
        return bool(_SAYS_LOGOUT.fullmatch(text))

    def names_action(self, text: str) -> bool:
        """Whether any word of a button's label is a verb for an action, or names a basket."""
        return bool(_MENTIONS_ACTION.search(text))

    def text_acts(self, text: str, url: str) -> bool:
        """Whether a link's text marks it as an action. Always false without credentials.

        "Delete" counts only if the URL names something to delete, as it may be a chapter's heading.
        """
        if not self.has_credentials:
            return False
        path = path_of(url).removeprefix(origin_of(url))
        if self.logs_out(text):
            return not path.endswith(".html")
        names_object = bool(parameters_of(url)) or any(map(_IDENTIFIER.fullmatch, path.split("/")))
        return names_object and bool(_SAYS_CHANGE.fullmatch(text))

    def _tokens_in(self, url: str, is_strict: bool) -> list[Parameter]:
        path, parameters = path_of(url).removeprefix(origin_of(url)), parameters_of(url)
        if not _is_file(path):
            return [each for each in parameters if _is_token(each, is_strict, is_alone=len(parameters) == 1)]
        # A file does nothing, but a member's feed or export may have a private key.
        is_private = is_strict and not names_embedded_file(path)
        return [each for each in parameters if is_private and _is_token(each, is_strict, is_alone=True)]


def _is_file(path: str) -> bool:
    return bool(_FILE.search(path)) and not (PROGRAM.search(path) or path.endswith((".html", ".htm")))


def _segments(path: str) -> list[tuple[str, str, str]]:
    """Return (previous, segment, next) for each path segment, in lower case and without the extension."""
    names = [
        each.lstrip("_@") for each in _FILE.sub("", _CAMEL_HUMP.sub("_", path).lower()).split("/") if each
    ]
    return [*zip(["", *names], names, [*names[1:], ""], strict=False)]


def _path_acts(path: str, has_parameters: bool) -> bool:
    """Whether a verb is a whole segment, and stands where a command would."""
    is_document, is_program = path.endswith((".html", ".htm")), has_parameters or bool(PROGRAM.search(path))
    segments = [] if _is_file(path) else _segments(path)
    for place, (before, name, after) in enumerate(segments):
        in_account = all(_IS_ACCOUNT.fullmatch(each) for _, each, _ in segments[:place])
        ends = not after or bool(_IDENTIFIER.fullmatch(after))
        if (
            _IS_LOGOUT.fullmatch(name)
            and ends
            and (in_account or ":" in name or (is_program and not is_document))
        ):
            return True
        if is_document:
            continue
        if (
            _IS_PURCHASE.fullmatch(name) and (after or is_program or _IDENTIFIER.fullmatch(before))
        ) or _IS_PURCHASE.fullmatch(f"{before}/{name}"):
            return True
        names_object = _IDENTIFIER.fullmatch(after) or (
            not after and (is_program or _IDENTIFIER.fullmatch(before))
        )
        if names_object and _IS_CHANGE.fullmatch(name):
            return True
    return False


def _path_may_act(path: str, has_parameters: bool) -> bool:
    """Whether a verb has something to act on, as in /delete-note/5 and not in /blog/delete-a-branch."""
    is_file, is_program = _is_file(path), has_parameters or bool(PROGRAM.search(path))
    for place, (before, name, after) in enumerate(_segments(path)):
        if is_file and not after:
            break
        if _MAY_BE_LOGOUT.fullmatch(name):
            return True
        if _MAY_NAME_CHANGE.fullmatch(name) and (_IDENTIFIER.fullmatch(after) or (is_program and not after)):
            return True
        # /commands/delete/ is a manual's page.
        is_placed = after or place > 1 or not before or _IS_ACCOUNT.fullmatch(before)
        is_risky = (name == "edit" or _IS_CHANGE.fullmatch(name)) and not path.endswith((".html", ".htm"))
        if _IS_VERB.fullmatch(name) and (_IDENTIFIER.fullmatch(before) or (is_risky and is_placed)):
            return True
    return _path_acts(path, has_parameters)


def _is_token(parameter: Parameter, is_strict: bool, is_alone: bool) -> bool:
    name, value = parameter.name.lower(), unquote_plus(parameter.value)
    if (TOKEN_NAME.fullmatch(name) or (is_strict and _KEY_NAME.fullmatch(name))) and _RANDOM.fullmatch(value):
        return True
    # With credentials a token counts under any name, unless it may be what identifies the page.
    return is_strict and not (is_alone or name.endswith("id")) and is_token(parameter.value)


def _names_change(parameter: Parameter) -> bool:
    """Whether a query parameter names an action: `?delete=4` and `?action=delete`, not `?topic=delete`."""
    name, value = parameter.name.lower(), unquote_plus(parameter.value).lower()
    words = [name]
    if _CHOOSES_ACTION.fullmatch(name) or _MAY_CHOOSE_ACTION.fullmatch(name):
        words += [value, *value.split("/")[-1:], "/".join(value.split("/")[-2:])]
    if _CHOOSES_ACTION.fullmatch(name) and _IS_COMMAND.fullmatch(value):
        return True
    return any(rule.fullmatch(word) for word in words for rule in (_IS_LOGOUT, _NAMES_CHANGE, _IS_PURCHASE))


def _may_name_change(parameter: Parameter) -> bool:
    name, value = parameter.name.lower(), _CAMEL_HUMP.sub("_", unquote_plus(parameter.value)).lower()
    if _CHOOSES_ACTION.fullmatch(name):
        return not _ONLY_SHOWS.fullmatch(value)
    # A route, as in `?r=post/delete`, may have any name.
    is_command = _MAY_CHOOSE_ACTION.fullmatch(name) or "/" in value
    last = value.rstrip("/").rpartition("/")[2]
    return bool(
        _IS_VERB.fullmatch(name)
        or _IS_LOGOUT.fullmatch(last)
        or (is_command and _MAY_NAME_CHANGE.fullmatch(last))
    )
