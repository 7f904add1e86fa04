"""What a URL is, what became of it, and why."""

from enum import StrEnum


class Kind(StrEnum):
    PAGE = "page"
    ASSET = "asset"
    EXTERNAL = "external"


class Verdict(StrEnum):
    OK = "ok"
    REDIRECT = "redirect"
    BROKEN = "broken"
    UNVERIFIED = "unverified"
    SKIPPED = "skipped"


BAD = frozenset({Verdict.BROKEN, Verdict.UNVERIFIED})


class Reason(StrEnum):
    """Why a URL is not simply ok. Each reason belongs to one verdict."""

    verdict: Verdict
    phrase: str

    def __new__(cls, value: str, verdict: Verdict = Verdict.BROKEN, phrase: str = "") -> "Reason":
        reason = str.__new__(cls, value)
        reason._value_, reason.verdict, reason.phrase = value, verdict, phrase
        return reason

    PERMANENT = "permanent", Verdict.REDIRECT, "moved permanently"
    TEMPORARY = "temporary", Verdict.REDIRECT, "moved temporarily"
    REFRESH = "refresh", Verdict.REDIRECT, "meta refresh"
    REPLACED = "replaced", Verdict.REDIRECT, "replaced by a middleware"
    ALIAS = "alias", Verdict.REDIRECT, "another spelling of a URL or a local file"

    NOT_FOUND = "not-found", Verdict.BROKEN, "not found"
    SOFT_404 = "soft-404", Verdict.BROKEN, "the site's error page, sent as a success"
    CLIENT_ERROR = "client-error", Verdict.BROKEN, "request rejected"
    SERVER_ERROR = "server-error", Verdict.BROKEN, "server error"
    NO_LOCATION = "no-location", Verdict.BROKEN, "redirect without a location"
    NO_SUCH_HOST = "no-such-host", Verdict.BROKEN, "no such host"
    REFUSED = "refused", Verdict.BROKEN, "connection refused"
    BAD_CERTIFICATE = "bad-certificate", Verdict.BROKEN, "bad certificate"
    REDIRECT_LOOP = "redirect-loop", Verdict.BROKEN, "redirect loop"
    TOO_MANY_REDIRECTS = "too-many-redirects", Verdict.BROKEN, "more than 20 redirects"
    INVALID_URL = "invalid-url", Verdict.BROKEN, "invalid URL"
    WRONG_TARGET = "wrong-target", Verdict.BROKEN, "wrong target"
    MISSING_ANCHOR = "missing-anchor", Verdict.BROKEN, "missing anchor"
    UNDEFINED_REFERENCE = "undefined-reference", Verdict.BROKEN, "has no definition"
    GIT_IGNORED = "git-ignored", Verdict.BROKEN, "git ignores it, so the forge will not have it"
    MISSING_PREFIX = "missing-prefix", Verdict.BROKEN, "lacks the path of the site's base URL"

    ACCESS_DENIED = "access-denied", Verdict.UNVERIFIED, "access denied"
    PROXY_LOGIN = "proxy-login", Verdict.UNVERIFIED, "the proxy wants a login, or refuses this one"
    RATE_LIMITED = "rate-limited", Verdict.UNVERIFIED, "too many requests"
    BOT_CHECK = "bot-check", Verdict.UNVERIFIED, "a check that only browsers pass"
    UNKNOWN_ISSUER = "unknown-issuer", Verdict.UNVERIFIED, "the certificate's issuer is unknown"
    NO_TLS = "no-tls", Verdict.UNVERIFIED, "the server does not speak https"
    TIMEOUT = "timeout", Verdict.UNVERIFIED, "timed out"
    CONNECTION_FAILED = "connection-failed", Verdict.UNVERIFIED, "connection failed"
    TOO_LARGE = "too-large", Verdict.UNVERIFIED, "too large to read"
    UNREADABLE = "unreadable", Verdict.UNVERIFIED, "unreadable answer"
    PARAMETERS_CUT = "arguments-cut", Verdict.UNVERIFIED, "fails without its query parameters"
    CATCH_ALL = "catch-all", Verdict.UNVERIFIED, "answers just as a URL that cannot exist does"
    PAGE_FOR_FILE = "page-for-file", Verdict.UNVERIFIED, "leads to a web page in place of the file"
    LOGIN_LOST = "login-lost", Verdict.UNVERIFIED, "the login was lost during the crawl"
    SITE_DOWN = "site-down", Verdict.UNVERIFIED, "the site was down when it was asked for"
    FOR_SCRIPTS = "for-scripts", Verdict.UNVERIFIED, "fails, but its links are meant for a script to follow"
    SCRIPT_FAILED = "script-failed", Verdict.UNVERIFIED, "its scripts could not load all that they need"
    SCRIPT_PAGER = "script-pager", Verdict.UNVERIFIED, "a listing goes on behind a control for scripts"
    POSSIBLE_PAGER = "possible-pager", Verdict.UNVERIFIED, "a listing may go on behind a button"
    NOT_PRESSED = "not-pressed", Verdict.UNVERIFIED, "a listing's control is in a form or behind a login"
    LISTING_FAILED = "listing-failed", Verdict.UNVERIFIED, "the rest of a listing could not be loaded"
    RENDER_STEPS = "render-steps", Verdict.UNVERIFIED, "a listing goes on beyond `render_steps`"
    EXTERNAL_ANCHOR = "external-anchor", Verdict.UNVERIFIED, "no such anchor, unless a script adds it"
    OUTSIDE_BASE = "outside-base", Verdict.UNVERIFIED, "on the site's host, but outside its base URL"
    OUTSIDE_REPOSITORY = "outside-repository", Verdict.UNVERIFIED, "leaves the repository"
    SUBMODULE = "submodule", Verdict.UNVERIFIED, "in a submodule that is not checked out"
    TEMPLATE = "template", Verdict.UNVERIFIED, "a template fills it in"
    GENERATED = "generated", Verdict.UNVERIFIED, "only the built site can tell"

    EXTERNAL = "external", Verdict.SKIPPED, "on another site"
    SCHEME = "scheme", Verdict.SKIPPED, "not a web address"
    CDN = "cdn", Verdict.SKIPPED, "a CDN's stand-in, which its script replaces"
    HOST_FUNCTION = "host-function", Verdict.SKIPPED, "answered by a program on the host"
    ROBOTS = "robots", Verdict.SKIPPED, "forbidden by robots.txt"
    ROBOTS_UNAVAILABLE = "robots-unavailable", Verdict.SKIPPED, "robots.txt failed, which forbids all"
    DENY = "deny", Verdict.SKIPPED, "matched by `deny`"
    ALLOW = "allow", Verdict.SKIPPED, "not matched by `allow`"
    RULES = "rules", Verdict.SKIPPED, "dropped by the spider"
    IGNORED = "ignore", Verdict.SKIPPED, "matched by `ignore`"
    ASSET = "asset", Verdict.SKIPPED, "an image, script, style or media file"
    ACTION = "action", Verdict.SKIPPED, "an action, like logging out or deleting"
    NOT_GET = "not-get", Verdict.SKIPPED, "asked for by another method than GET"
    VARIANT = "variant", Verdict.SKIPPED, "a variant of another page"
    UNTRIED = "untried", Verdict.SKIPPED, "beyond the allowance for requests that show nothing new"
    SKIP_CGI = "skip-cgi", Verdict.SKIPPED, "left out by `skip_cgi`"
    IGNORE_ARGS = "ignore-args", Verdict.SKIPPED, "cut short by `ignore_args`"
    MAX_PAGES = "max-pages", Verdict.SKIPPED, "beyond `max_pages`"
    MAX_DEPTH = "max-depth", Verdict.SKIPPED, "beyond `max_depth`"
    URL_TOO_LONG = "url-too-long", Verdict.SKIPPED, "over 8,192 characters long"
    TRAP = "trap", Verdict.SKIPPED, "in a crawler trap"
    PRIVATE_ADDRESS = "private-address", Verdict.SKIPPED, "at a private address"
    OUTSIDE_ROOT = "outside-root", Verdict.SKIPPED, "outside the root folder"


# After these, the server may well have more than it sent.
NOT_READ = frozenset(
    {
        *(
            Reason.TIMEOUT,
            Reason.CONNECTION_FAILED,
            Reason.RATE_LIMITED,
            Reason.SERVER_ERROR,
            Reason.PROXY_LOGIN,
        ),
        *(Reason.TOO_LARGE, Reason.UNREADABLE, Reason.BOT_CHECK),
    }
)

# A listing was not followed to its end. That is how the site is built, or how the crawl was set up.
LISTING_CUT_SHORT = frozenset(
    {Reason.SCRIPT_PAGER, Reason.NOT_PRESSED, Reason.LISTING_FAILED, Reason.RENDER_STEPS}
)

# Redirects that only spell a URL in another way.
RESPELLINGS = frozenset({Reason.ALIAS, Reason.VARIANT})

# After these, a page may well be back the next time.
UNANSWERED = NOT_READ - {Reason.TOO_LARGE, Reason.UNREADABLE} | {Reason.SITE_DOWN}

_STATUS_REASONS = {
    # A 304 to a request that was not conditional.
    304: Reason.UNREADABLE,
    401: Reason.ACCESS_DENIED,
    403: Reason.ACCESS_DENIED,
    404: Reason.NOT_FOUND,
    407: Reason.PROXY_LOGIN,
    408: Reason.TIMEOUT,
    410: Reason.NOT_FOUND,
    429: Reason.RATE_LIMITED,
    999: Reason.ACCESS_DENIED,
}
_STATUS_CLASS_REASONS = {3: Reason.NO_LOCATION, 4: Reason.CLIENT_ERROR, 5: Reason.SERVER_ERROR}


def carries_content(status: int) -> bool:
    """Whether a browser shows the body of an answer: a 2xx, or the list of choices that comes with a 300."""
    return 200 <= status <= 300


def judge_status(status: int) -> Reason | None:
    """Return what is wrong with an answer that does not redirect, if anything."""
    if carries_content(status):
        return None
    return _STATUS_REASONS.get(status) or _STATUS_CLASS_REASONS.get(status // 100, Reason.UNREADABLE)


def explain(reason: Reason, status: int | None = None, detail: str = "") -> str:
    failed = status is not None and status >= 400
    words = f"{status} {reason.phrase}" if failed else reason.phrase
    return f"{words} ({detail})" if detail else words


def failure_of_file(reason: Reason | None, status: int | None, detail: str, is_html: bool) -> str:
    """Return in words why robots.txt or a sitemap was not read; or nothing, if it was."""
    if reason:
        return explain(reason, status, detail)
    return "a page answers in its place" if is_html else ""
