"""What a secret looks like: by the name of its key, or inside a text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TypeAlias

from migrations.addresses import private_parts
from migrations.logins import logins_in_script
from migrations.tokens import KNOWN_TOKEN, looks_random

Span: TypeAlias = tuple[int, int]

CHART_VALUES = (
    *("values", "valuesContent", "valuesObject", "valuesInline", "valuesYaml", "valuesTemplate"),
    *("set", "setString", "setTemplate", "answers", "chartValues"),
)
"""The keys under which deployers take a chart's values. Argo CD's `helm.parameters` is another."""
WHOLE_OBJECT = "kubectl.kubernetes.io/last-applied-configuration"
HOLDS_SECRET = re.compile(r"""kind\\?["']?:\s*\\?["']?Secret\b""")

_KEY = (
    r"(?:api|access|private|ssh|account|license|encryption|signing|client|shared|master|tls|app"
    r"|user|secret)[-_.]?key"
)
_SECRET_NAME = re.compile(
    r"pass(?!ive|through)|pwd|secret|token|credential|auth(?![oe])|authorization|dsn|salt|bearer"
    rf"|{_KEY}|[-_.]key\b|connection[-_]?string|webhook[-_]?url"
    r"|(?<![a-z])(?:pw|pat|pin|psk|jwt|creds)$",
    re.IGNORECASE,
)
_ONLY_REFERS = re.compile(
    r"(name|names|ref|path|file|dir|namespace|type|mode|ttl|seconds|secrets|from-secret)$"
    r"|^(existing|automount)|ingress\.kubernetes\.io/",
    re.IGNORECASE,
)
_PLAINLY_SECRET = re.compile(
    r"(?:passw(?:or)?d|passphrase|pwd|secret|token|bearer|(?:^|require|auth_|-)pass|masterauth"
    rf"|{_KEY}|^-.*-key)$",
    re.IGNORECASE,
)
"""Only a space may follow these, which is too weak a sign for a name such as proxy_pass."""
_HEADER_NAME = re.compile(r"cookie$|signature", re.IGNORECASE)
_PARAMETER_NAME = re.compile(
    r"ref|v|version|branch|tag|rev|depth|submodules|archive|checksum|format|output|type|raw|inline"
    r"|path|file(name)?|name|namespace|db|database|charset|encoding|region|lang|loc|tz|timezone"
    r"|replicaset|authsource|\w{0,30}(mode|timeout|version|level)",
    re.IGNORECASE,
)
"""Services call a token anything, so it is the harmless names that are listed."""

_NAME = r"(?<![\w.-])(?P<name>[\w.-]{2,200}+)"
_VALUE = r"""(?P<value>"[^"\r\n]*+"|'[^'\r\n]*+'|[^\s;"']++)"""
_SCHEME = r"(?i:(?:Bearer|Basic|Token|ApiKey) +)?"
_ASSIGNED = re.compile(
    rf"""{_NAME}(?:\\?["'])?[ \t]*+(?P<sign>=>?(?!=)|:(?=[ \t"'\\])|(?i:(?<=key)|(?<=token)):)"""
    r"[ \t]*+"
)
_NO_VALUE = re.compile(r"true\b|false\b|[\s|>]|\{\{|(?<!\w=)[{\[]|$")
_AFTER_A_WORD = re.compile(r"(?<=[^\s#-] )|(?<=&)")
_COMMAND_FOLLOWS = re.compile(r"\$\w+ |[^\r\n]{0,500}?(?: &&| \|| --?[a-z]| \\$|; )", re.MULTILINE)
_WORD_END = re.compile(r"""(?<!\$\(cat)(?:;|["'])?(?:\s|$)|&(?=&|\w{1,80}=)""")
_LINE_END = re.compile(r"[\r\n]|$")
_BLOCK = re.compile(r"[|>][-+\d]{0,2}[ \t]*\r?\n( +)(\S.*(?:\r?\n\1.*)*)")
_SPACED = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"(?<![^\s\"'])(?P<name>--?[\w.-]{{2,80}}+)[ \t]++(?![-<>|&\\]){_VALUE}",  # a flag
        rf"^[ \t]*+{_NAME}[ \t]++(?![=:{{]){_VALUE}(?=[ \t]*+;?\r?$)",  # a config file's line
        rf"\b(?:set|login \S{{1,80}}) \$?{_NAME}[ \t]++(?![=:]){_VALUE}",
        rf"\${_NAME}\"? [!=]= {_VALUE}",  # a check in a script or a snippet
        rf"<{_NAME}>(?P<value>[^<\r\n]++)</",
    )
]
_HEADER = re.compile(
    rf"(?i:[-_]header|header (?:set|add))[ \t]++[\"']?{_NAME}[\"']?[ \t]++{_VALUE}"
)
_VARIABLE = re.compile(
    rf"""\bname["']?: *+["']?{_NAME}["']?,?\s++["']?value["']?: *+"""
    r"""(?P<value>"[^"\r\n]*+"|[^\r\n]++)"""
)
_UNNAMED = re.compile(
    r"^[\w.-]++:(?!//)(?P<login>[^\s@]++)@(?!sha256:)[\w.-]++(?::\d+)?/?$"
    r"|:(?P<mysql>[^\s:@]{1,200}+)@tcp\("
    r"|-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-----(?P<pem>(?s:.*?))(?:-----END|\Z)"
    r"|Bearer (?P<bearer>[^\s\"'\\;]+)|Authorization\W{1,4}Basic (?P<basic>[\w+/=]+)"
    r"|\bCookie: *(?P<cookie>[^\r\n\"']+)|\bpass:(?P<openssl>[^\s\"']+)"
    r"|(?:IDENTIFIED BY|PASSWORD) '(?P<sql>[^'\r\n]+)'",
    re.IGNORECASE,
)


def sounds_secret(name: str) -> bool:
    """True also for a name that only refers to a secret."""
    return bool(_SECRET_NAME.search(name))


def is_secret_name(name: str) -> bool:
    return sounds_secret(name) and not _ONLY_REFERS.search(name)


def secrets_in(text: str, start: int, end: int) -> list[Span]:
    """In order, and none overlaps another."""
    part = text[start:end]
    in_addresses = list(_in_addresses(part))
    found = chain(
        in_addresses,
        _assigned(part, {begin for begin, _ in in_addresses}),
        _after_a_space(part),
        logins_in_script(part, 0, len(part)),
        (match.span(match.lastgroup or 0) for match in _UNNAMED.finditer(part)),
        (match.span() for match in KNOWN_TOKEN.finditer(part)),
    )
    return merged((start + begin, start + stop) for begin, stop in found)


def merged(spans: Iterable[Span]) -> list[Span]:
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif start < end:
            result.append((start, end))
    return result


def _in_addresses(text: str) -> Iterator[Span]:
    for kind, start, end in private_parts(text):
        if kind == "token":
            yield start, end
        elif kind == "login":
            yield from _in_login(text, start, end - 1)
        else:
            for each in re.compile(r"[^?#&;][^#&;]*").finditer(text, start, end):
                name, sign, value = each[0].partition("=")
                if sign and not _PARAMETER_NAME.fullmatch(name):
                    yield each.end() - len(value), each.end()
                if looks_random(name) or "@" in name:
                    yield each.span()
                elif "@" in value:  # another address, with a login
                    yield each.end() - len(value), each.end()


def _in_login(text: str, start: int, end: int) -> Iterator[Span]:
    """A token can stand in for the user, with no password or a fixed word for one."""
    user, _, password = text[start:end].partition(":")
    before = text[max(0, start - 8) : start].lower()
    is_ssh = before.endswith("ssh://") or not before.endswith("/")
    if looks_random(user) or password in ("x", "x-oauth-basic"):
        yield start, end
    elif password:
        yield end - len(password), end
    elif not (is_ssh and (user == "git" or ":" in text[end:].partition("/")[0] or "ssh" in before)):
        yield start, start + len(user)


def _assigned(text: str, in_addresses: set[int]) -> Iterator[Span]:
    """`name=value` and `name: value`. A value ends with its quotes, its word or its line."""
    done = 0
    for match in _ASSIGNED.finditer(text):
        start = match.end()
        if match.start() < done or start in in_addresses or not is_secret_name(match["name"]):
            continue
        if block := _BLOCK.match(text, start):
            start, done = block.span(2)
        elif _NO_VALUE.match(text, start):
            continue
        else:
            start, done = _value_after(match)
        yield start, done


def _value_after(name: re.Match[str]) -> Span:
    text, start = name.string, name.end()
    opening = text[name.start() - 1 : name.start()]
    if own := re.compile(r"""\\?["']""").match(text, start):
        quote, start = own[0], own.end()
    else:  # as in -H "X-Api-Key: value"
        quote = opening if opening in ("'", '"') and opening not in name[0] else ""
    start = _past_scheme(text, start)
    if quote:
        ends = re.compile(rf"(?<![\\{quote[-1]}]){re.escape(quote)}(?!')|[\r\n]|$")
        if own and text.startswith(quote, start):
            return start, start
    elif name[0] == f"{name['name']}=" and _is_in_command(name):
        ends = _WORD_END
    else:
        ends = _LINE_END
    return start, end.start() if (end := ends.search(text, start)) else len(text)


def _is_in_command(name: re.Match[str]) -> bool:
    """In a file of settings, a value can have bare spaces."""
    text, (start, end) = name.string, name.span()
    return bool(_AFTER_A_WORD.match(text, start) or _COMMAND_FOLLOWS.match(text, end))


def _after_a_space(text: str) -> Iterator[Span]:
    for pattern in _SPACED:
        for match in pattern.finditer(text):
            if _PLAINLY_SECRET.search(match["name"]) and is_secret_name(match["name"]):
                yield from _value_of(match)
    for match in chain(_HEADER.finditer(text), _VARIABLE.finditer(text)):
        if is_secret_name(match["name"]) or _HEADER_NAME.search(match["name"]):
            yield from _value_of(match)


def _value_of(match: re.Match[str]) -> Iterator[Span]:
    start, end = match.span("value")
    if match["value"][0] in "\"'" and match["value"][0] == match["value"][-1]:
        start, end = start + 1, end - 1
    start = _past_scheme(match.string, start)
    if not re.fullmatch(r"(\$[a-z_]+)+|%\[.*", match.string[start:end]):  # nginx's and HAProxy's
        yield start, end


def _past_scheme(text: str, start: int) -> int:
    return scheme.end() if (scheme := re.compile(_SCHEME).match(text, start)) else start
