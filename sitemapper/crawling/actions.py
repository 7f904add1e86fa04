"""Telling links that do something from links that show something.

A request cannot be taken back, so unlike everything else this must be judged before asking: from the URL,
and with words, since they are all there is to go by.
"""

import re
from dataclasses import dataclass
from urllib.parse import unquote_plus

from sitemapper.model.policy import Patterns, matches
from sitemapper.model.queries import Argument, arguments_of, is_token, path_of
from sitemapper.model.urls import origin_of


def _any_of(words: str) -> str:
    """A hyphen in a word stands for any separator, or none."""
    return f"(?:{'|'.join(words.split()).replace('-', '[ _.-]?')})"


_LOGOUT = _any_of(
    "log-out log-off sign-out sign-off abmelden abmeldung ausloggen (?:se-)?d[eé]connecter d[eé]connexion "
    "cerrar-sesi[oó]n salir desconectar sair terminar-sess[aã]o esci disconnetti uitloggen afmelden "
    "wyloguj(?:-się)? odhl[aá]sit(?:-se)? logga-ut logg-ut log-ud kirjaudu-ulos [cç][iı]k[iı][sş] "
    "выход выйти ログアウト 退出(?:登录)? 登出 로그아웃"
)
_CHANGE = _any_of(
    "delete del remove destroy trash untrash purge erase revoke unsubscribe "
    "l(?:ö|oe?)schen entfernen supprimer effacer eliminar borrar excluir remover elimina cancella "
    "verwijder(?:en)? usu[nń] smazat ta-bort slett? poista удалить 削除 删除 삭제"
)
# These are as often the subject of a page, so they count only beside other signs.
_MILD_CHANGE = _any_of(
    "add empty clear cancel approve unapprove reject publish unpublish activate deactivate enable disable "
    "toggle reset revert restore rollback vote upvote downvote like unlike follow unfollow subscribe watch "
    "unwatch lock unlock ban unban mark(?:-all)?(?:-as)?-(?:un)?read spam duplicate archive close reopen buy "
    "hinzuf(?:ü|ue?)gen ajouter a(?:ñ|n)adir agregar aggiungi adicionar toevoegen dodaj"
)
_BASKET = _any_of(
    "(?:shopping-)?cart basket bag wish-list compare warenkorb merkzettel panier carrito cesta carrello "
    "carrinho winkelwagen winkelmand koszyka?"
)
_ACCOUNT = _any_of(
    "my-account accounts? auth users? members? customers? sessions? profile konto compte cuenta"
)

_IS_LOGOUT = re.compile(rf"(?:(?:user|member|do|special|spezial)[ _.:-]?)*{_LOGOUT}")
_IS_CHANGE = re.compile(rf"(?:\w+[_.-])?{_CHANGE}(?:[_.-]\w+){{0,2}}|(?:delete|remove)\w+")
_IS_VERB = re.compile(rf"{_CHANGE}|{_MILD_CHANGE}")
_IS_MILD_CHANGE = re.compile(rf"{_MILD_CHANGE}(?:[_.-]\w+){{0,2}}")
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
_NAMES_TOKEN = re.compile(
    r".*(?:nonce|csrf|xsrf|sesskey|sectok|form_?key|authenticity|requestverification).*"
    r"|(?!.*(?:page|next|prev|continuation|cursor)).*(?:token|jeton)"
)
_IDENTIFIER = re.compile(r"\d+|[\da-f-]{32,36}")
_PROGRAM = re.compile(r"\.(?:php\d?|aspx?|ashx|jsp|do|action|cgi|pl|cfm)$")
_FILE = re.compile(r"\.\w{2,5}$")
_SAYS_LOGOUT = re.compile(rf"\W*{_LOGOUT}\W*(?:\(.*\))?", re.IGNORECASE)
_SAYS_CHANGE = re.compile(rf"\W*(?:{_CHANGE}(?: \w+){{0,2}}|\w+ {_CHANGE})\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ActionRules:
    """A visitor who is logged in can do more harm, so with credentials a likely action is left alone too."""

    has_credentials: bool = False
    allowed: Patterns = ()

    def is_allowed(self, url: str) -> bool:
        return matches(url, self.allowed)

    def acts(self, url: str, is_internal: bool = True) -> bool:
        """Whether the URL itself says that it does something."""
        path = path_of(url).removeprefix(origin_of(url))
        is_strict = self.has_credentials and is_internal
        # No program stands behind delete.png, whatever its arguments.
        if _FILE.search(path) and not (_PROGRAM.search(path) or path.endswith((".html", ".htm"))):
            return not self.is_allowed(url) and any(map(_names_change, arguments_of(url)))
        arguments = arguments_of(url)
        acts = _path_acts(unquote_plus(path).lower(), bool(arguments), is_strict) or any(
            _argument_acts(argument, len(arguments), is_strict) for argument in arguments
        )
        return acts and not self.is_allowed(url)

    def logs_out(self, text: str) -> bool:
        return bool(_SAYS_LOGOUT.fullmatch(text))

    def text_acts(self, text: str, url: str) -> bool:
        """Whether a link's text gives it away. "Delete" needs something to delete, or it heads a chapter."""
        if not self.has_credentials:
            return False
        path = path_of(url).removeprefix(origin_of(url))
        if self.logs_out(text):
            return not path.endswith(".html")
        names_object = bool(arguments_of(url)) or any(map(_IDENTIFIER.fullmatch, path.split("/")))
        return names_object and bool(_SAYS_CHANGE.fullmatch(text))


def _path_acts(path: str, has_arguments: bool, is_strict: bool) -> bool:
    segments = [*filter(None, path.split("/"))]
    if not segments:
        return False
    is_program = has_arguments or bool(_PROGRAM.search(path))
    is_document = path.endswith((".html", ".htm")) and not has_arguments
    segments[-1] = _FILE.sub("", segments[-1])
    for place, segment in enumerate(segments):
        before, after = "".join(segments[max(place - 1, 0) : place]), "".join(segments[place + 1 : place + 2])
        in_account = not place or bool(_IS_ACCOUNT.fullmatch(before))
        if _IS_LOGOUT.fullmatch(segment) and (is_strict or is_program or in_account or ":" in segment):
            return True
        if is_document:
            continue
        if _IS_PURCHASE.fullmatch(segment) or _IS_PURCHASE.fullmatch(f"{before}/{segment}"):
            return True
        # /2024/05/delete-a-branch is an article; /notes/5/delete and /delete-note/5 are not.
        is_verb = bool(_IS_VERB.fullmatch(segment))
        names_object = _IDENTIFIER.fullmatch(after) or (is_verb and _IDENTIFIER.fullmatch(before))
        if _IS_CHANGE.fullmatch(segment):
            is_last = place == len(segments) - 1
            likely = is_strict and is_verb and (place >= 2 or in_account or not is_last)
            if names_object or likely or (is_last and is_program and (is_verb or _PROGRAM.search(path))):
                return True
        elif is_strict and is_verb and segment != "archive" and (names_object or (is_program and not after)):
            return True
    return False


def _argument_acts(argument: Argument, count: int, is_strict: bool) -> bool:
    name, value = argument.name.lower(), unquote_plus(argument.value).lower()
    if _names_change(argument) or (len(value) >= 6 and _NAMES_TOKEN.fullmatch(name)):
        return True
    if not is_strict:
        return False
    if _CHOOSES_ACTION.fullmatch(name):
        return not _ONLY_SHOWS.fullmatch(value)
    if _MAY_CHOOSE_ACTION.fullmatch(name) and _IS_MILD_CHANGE.fullmatch(value):
        return True
    # A token under any name, unless it is all that could choose the page.
    is_guarded = is_token(argument.value) and count > 1 and not name.endswith("id")
    return is_guarded or bool(_IS_LOGOUT.fullmatch(value.rpartition("/")[2]) or _IS_VERB.fullmatch(name))


def _names_change(argument: Argument) -> bool:
    """`?delete=4` and `?action=delete` do; `?topic=delete` does not."""
    name, value = argument.name.lower(), unquote_plus(argument.value).lower()
    words = [name]
    if _CHOOSES_ACTION.fullmatch(name) or _MAY_CHOOSE_ACTION.fullmatch(name):
        words += [value, *value.split("/")[-1:], "/".join(value.split("/")[-2:])]
    if (
        _CHOOSES_ACTION.fullmatch(name)
        and _IS_MILD_CHANGE.fullmatch(value)
        and not value.startswith("archive")
    ):
        return True
    return any(rule.fullmatch(word) for word in words for rule in (_IS_LOGOUT, _IS_CHANGE, _IS_PURCHASE))
