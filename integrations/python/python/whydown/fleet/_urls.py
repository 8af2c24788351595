"""Keeps the credentials in a URL out of names, messages and files."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from .._library import native

# A password may hold a slash, as AWS's keys do, so only a number after the colon is taken for a port.
_LOGIN = re.compile(r"(?<=://)(?P<user>[^/:?\s]*)(?::(?!\d+/|:\w+://)(?P<password>[^@\s]*[^/\s]*))?@")
# A lone `?` is a glob's.
_QUERY = re.compile(r"\?(?=[^/\s]*=)(?:(?!::\w+://)\S)*")
_URL = re.compile(r"\w+://\S+")
# What signs a URL, and so differs each time for the same object: S3, Google, CloudFront, Azure and plain tokens.
_SIGNING = re.compile(
    r"x-amz-.*|x-goog-.*|.*(signature|token|secret|password|accesskeyid|accessid|api[-_]?key)"
    r"|expires|policy|key-pair-id|sig|s[eprtv]|s[ir]p|spr|sk[a-z]+",
    re.IGNORECASE,
)
# Shorter values are ordinary words, and hiding them everywhere would garble a message.
_SHORTEST_SECRET = 6


def bare(url: str) -> str:
    """Without its login and its query."""
    return _QUERY.sub("", _LOGIN.sub("", url))


def identity(url: str) -> str:
    """What stays the same for one object when its credentials change. It may still hold a secret: store a digest."""

    def unsigned(query: re.Match[str]) -> str:
        pairs = query[0][1:].split("&")
        kept = [pair for pair in pairs if not _SIGNING.fullmatch(pair.partition("=")[0])]
        return "?" + "&".join(kept) if kept else ""

    # The user stays: on Azure that is the container, and over SFTP it decides the folder.
    return _QUERY.sub(unsigned, _LOGIN.sub(r"\g<user>@", url))


def scrub(message: str, urls: Iterable[str] = ()) -> str:
    """One line that is safe to print. Other libraries quote a URL in pieces, so those of `urls` are also looked for."""
    message = _URL.sub(lambda url: bare(url[0]), message)
    for secret in sorted({secret for url in urls for secret in _secrets(url)}, key=len, reverse=True):
        message = message.replace(secret, "<redacted>")
    return native.sanitize(" ".join(message.splitlines()).encode(errors="replace").decode())


def describe(error: BaseException, urls: Iterable[str] = ()) -> str:
    """An exception as such a line."""
    text = str(error)
    is_clear = text and type(error).__module__.startswith("whydown.")
    return scrub(text if is_clear else f"{type(error).__name__}: {text}".removesuffix(": "), urls)


def _secrets(url: str) -> set[str]:
    pieces = []
    for login in _LOGIN.finditer(url):
        password = login["password"] or ""
        pieces += [login["user"], password, *password.split("/"), f"{login['user']}:{password.partition('/')[0]}"]
    for query in _QUERY.findall(url):
        pieces += [pair.partition("=")[2] for pair in query.split("&")]
    spellings = {spelling for piece in pieces for spelling in (piece, unquote(piece), quote(piece, safe=""))}
    return {spelling for spelling in spellings if len(spelling) >= _SHORTEST_SECRET}
