"""Settings that are clearly not secrets, in places where other text could be one."""

import re

from migrations.addresses import public_address
from migrations.secrecy import is_secret_name
from migrations.tokens import looks_random

_NOUNS = (
    r"name|hostname|fullname|override|namespace|tag|image|repository|registry|repo|chart|version"
    r"|digest|class|storageclass|policy|strategy|kind|type|mode|provider|protocol|scheme|effect"
    r"|operator|host|domain|address|ip|cidr|port|path|dir|directory|file|size|cpu|memory|interval"
    r"|timeout|duration|period|retention|schedule|level|loglevel|format|region|zone|timezone|tz"
    r"|lang|arch|architecture|group|revision|branch|issuer|iface|interface"
)
_SAYS_WHAT = re.compile(rf"(?:{_NOUNS})(?:e?s)?|policies")
_LOGIN_NAME = re.compile(r"user|login|(?<!service)account", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+s(?![a-z])|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ONE_WORD = re.compile(r"[\w.*/:@+~,=<>^\[\]\\-]{0,253}|[\d*/,? -]{9,60}")
"""Or a cron schedule."""
_VARIABLE = re.compile(r"\$\{\w+\}")
_HASH = re.compile(r"@?sha\d+:[0-9a-f]+|\b[0-9a-f]{40}\b")
_ANYWHERE = re.compile(
    r"true|false|\d{1,4}|[\d.]{1,6}(?:[kKMGT]i?|m|%)|(?:\d{1,9}(?:ms|[dhms])){1,4}"
    r"|(?:\d{1,3}\.){3}\d{1,3}(?:[/:]\d{1,5})?|https?://[\w.-]{1,253}(?::\d{1,5})?/?"
)


def is_harmless(name: str, text: str) -> bool:
    """Whether the value's form, or its name and form together, show that it is no secret."""
    if is_secret_name(name):
        return False
    text = _VARIABLE.sub("", text)
    if not text or _ANYWHERE.fullmatch(text):
        return is_ordinary_word(text)
    last = "".join(_WORD.findall(name)[-1:]).lower()
    is_said = _SAYS_WHAT.fullmatch(last) or re.search(r"(?:^|\.)existing(?:Secret|Claim)$", name)
    if last in ("tag", "digest", "version", "revision", "image"):
        text = _HASH.sub("", text)
    is_login = last == "name" and _LOGIN_NAME.search(name)
    return bool(is_said) and not is_login and is_ordinary_word(text)


def is_ordinary_word(text: str) -> bool:
    """Not a sentence, a script, a random string or a URL with private parts."""
    return (
        bool(_ONE_WORD.fullmatch(text)) and not looks_random(text) and public_address(text) == text
    )
