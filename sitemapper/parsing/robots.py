"""Preparing robots.txt for its parser, by RFC 9309."""

import re

_MAX_SIZE = 512 * 1024
_TOKEN = re.compile(rb"[\w-]+")
_AGENT_LINE = re.compile(
    rb"(?:(?<=[\r\n])|\A(?:\xef\xbb\xbf)?)[ \t]*user[- ]?agent\b[ \t:]*(\*(?![\w-])|[\w-]*)[^\r\n]*",
    re.IGNORECASE,
)


def rules_for(agent: str, body: bytes) -> bytes:
    """The file's whole lines within the size limit. Only groups for the agent's whole name keep theirs."""
    if len(body) > _MAX_SIZE:
        body = body[: max(body.rfind(end, 0, _MAX_SIZE + 1) for end in b"\r\n") + 1]
    # Protego would take a group for "Site" to mean us, and miss one for "Sitemapper/1.0".
    names = {b"*", *_TOKEN.findall(agent.lower().encode())}
    return _AGENT_LINE.sub(
        lambda line: b"User-agent: " + (line[1] if line[1].lower() in names else b"another-robot"), body
    )
