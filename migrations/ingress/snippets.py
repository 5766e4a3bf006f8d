"""Whether Traefik can run a snippet of NGINX's configuration."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from migrations.ingress.controller import Nginx
from migrations.ingress.fate import Fate, blocker
from migrations.wording import listed, shown_name

SNIPPETS = ("auth-snippet", "configuration-snippet", "server-snippet")
_QUOTED_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#[^\n]*|\$\{\w+\}""")
_DIRECTIVE = re.compile(r"(?:^|[;{}])\s*([^\s;{}(]+)")
_VARIABLE = re.compile(r"\$\{?([a-z_]\w*)")
"""Upper case is left to tools such as Flux, which fill those in."""


def snippet_fate(name: str, text: str | None, nginx: Nginx) -> Fate:
    support = nginx.facts.snippets
    scope = "any Ingress of this host" if name == "server-snippet" else "this Ingress"
    rebuild = "Remove it, and get the same effect from other annotations or from the application."
    if text is None:
        return blocker(f"The text of {name} could not be read, and Traefik runs few.", rebuild)
    # What stands in a block of Lua is no directive.
    plain = re.sub(r"(?s)(_by_lua\w*).*", r"\1", _QUOTED_OR_COMMENT.sub(" ", text))
    used = list(dict.fromkeys(_DIRECTIVE.findall(plain)))
    if unknown := [e for e in used if e not in (*support.headers, *support.control)]:
        names = listed(dict.fromkeys(map(shown_name, unknown)), most=3)
        return blocker(
            f"Traefik cannot run {names} in {name}, and would not serve {scope}.", rebuild
        )
    if not nginx.allows_snippets:
        return blocker(
            f"Snippets are off in ingress-nginx's settings, and so in Traefik's. Traefik would not "
            f"serve this Ingress while it has {name}.",
            "Remove it. If the controller does run snippets, make its values say so.",
        )
    if control := [each for each in used if each in support.control]:
        return blocker(
            f"{name} decides with {listed(control)} which requests get through. Traefik only "
            "imitates NGINX there, and may decide otherwise.",
            "Use other annotations. Or test a refused and an allowed request before the cut-over.",
        )
    if variables := unknown_variables(text, support.variables):
        return blocker(f"Traefik does not fill in {variables} in {name}.", rebuild)
    return Fate("translated", "Traefik runs it, with allowSnippetAnnotations in its values.")


def unknown_variables(text: str, known: Iterable[str]) -> str:
    """As words for a message, or empty."""
    patterns = list(known)
    used = dict.fromkeys(_VARIABLE.findall(text))
    unknown = [each for each in used if not any(fnmatchcase(each, e) for e in patterns)]
    return listed((f"${shown_name(each)}" for each in unknown), most=3) if unknown else ""
