"""Requests that Traefik would route otherwise than ingress-nginx does, or not at all."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from compat.grouping import grouped
from migrations.addresses import without_secret_addresses
from migrations.ingress.controller import Nginx
from migrations.ingress.fate import Fate, blocker, warning
from migrations.ingress.ingresses import IngressPath, SeenIngress
from migrations.wording import is_placeholder

_PLAIN_PATH = re.compile(r"/[A-Za-z0-9._/-]*")
_NOT_IN_GO = re.compile(r"\(\?<?[=!>]|\\[1-9K]|[*+?}]\+")


class Misroute(NamedTuple):
    ingress: SeenIngress
    topic: str
    fate: Fate


class _Rule(NamedTuple):
    ingress: SeenIngress
    at: IngressPath
    is_regex: bool

    @property
    def priority(self) -> int:
        """Traefik tries the router with the longest rule first."""
        host, path, path_type = self.at
        aliases = filter(None, map(str.strip, self.ingress.text("server-alias").split(",")))
        hosts = [f'Host("{each}")' for each in (host, *aliases)]
        start, stem = f"({' || '.join(hosts)})" if hosts[1:] else hosts[0], path.removesuffix("/")
        if not path:
            return len(start)
        end = f'(Path("{stem}") || PathPrefix("{stem}/"))' if stem else 'PathPrefix("/")'
        end = f'PathRegexp("(?i)^{path}")' if self.is_regex else end
        return len(start + " && " + (f'Path("{path}")' if path_type == "Exact" else end))

    def takes(self, request: str) -> bool:
        path = self.at.path
        if self.at.path_type == "Exact":
            return request == path
        if self.is_regex:  # a pattern of the user's is never run, so only its plain start counts
            plain = _PLAIN_PATH.match(path)
            return request.lower().startswith(plain[0].lower() if plain else "")
        return f"{request}/".startswith(f"{path.removesuffix('/')}/")


def misroutes(ingresses: Sequence[SeenIngress], nginx: Nginx) -> Iterator[Misroute]:
    served = (e for e in ingresses if not (e.is_off or e.is_on("canary")))
    by_host = grouped((at.host, (each, at)) for each in served for at in each.paths)
    for host, pairs in by_host.items():
        # Such a host may be another one in each chart.
        for alike in grouped((e if "{{" in host else None, (e, at)) for e, at in pairs).values():
            is_regex = any(e.is_on("use-regex") or e.text("rewrite-target") for e, _ in alike)
            rules = [_Rule(each, at, is_regex) for each, at in alike]
            for rule in rules:
                for topic, fate in _of_rule(rule, rules, nginx):
                    yield Misroute(rule.ingress, topic, fate)


def _of_rule(rule: _Rule, rules: Sequence[_Rule], nginx: Nginx) -> Iterator[tuple[str, Fate]]:
    ingress, (_, path, path_type) = rule.ingress, rule.at
    others = [each for each in rules if each.ingress is not ingress]
    if "auth-tls-secret" in ingress.annotations and others:
        detail = (
            "Another Ingress has the same host. ingress-nginx asks for a client certificate on the "
            "whole host. Traefik would not, and may drop auth-tls-secret for this Ingress too."
        )
        yield "client certificate", blocker(detail, "Put all paths of the host into this Ingress.")
    is_settled = ingress.is_on("force-ssl-redirect") or "ssl-redirect" in ingress.annotations
    is_settled |= nginx.is_on("force-ssl-redirect")
    if ingress.has_tls is False and not is_settled and any(e.ingress.has_tls for e in others):
        detail = (
            "Only another Ingress has the certificate for this host, so Traefik would serve this "
            "one over plain HTTP, where ingress-nginx redirects to HTTPS."
        )
        yield "redirect", blocker(detail, 'Add the annotation force-ssl-redirect: "true".')
    if path and not is_placeholder(path) and (fate := _of_path(rule, rules, nginx)):
        yield f"{path_type} {without_secret_addresses(path)}", fate


def _of_path(rule: _Rule, rules: Sequence[_Rule], nginx: Nginx) -> Fate | None:
    _, path, path_type = rule.at
    is_plain = bool(_PLAIN_PATH.fullmatch(path))
    if (
        not is_plain
        and path_type in ("Prefix", "Exact")
        and nginx.is_on("strict-validate-path-type")
    ):
        return blocker(
            f"The {path_type} path {path} has special characters, so Traefik would not serve this "
            "Ingress at all.",
            "Set its pathType to ImplementationSpecific.",
        )
    if rule.is_regex and _NOT_IN_GO.search(path):
        return blocker(
            f"Traefik uses Go's regular expressions, which cannot express the path {path}.",
            "Write it without look-arounds, back-references and possessive quantifiers.",
        )
    for other in rules if is_plain else ():
        is_wider = len(other.at.path) < len(path) or (
            other.at.path == path and path_type == "Exact" != other.at.path_type
        )
        if is_wider and other.takes(path) and other.priority >= rule.priority:
            return blocker(
                f"Traefik tries its longest rule first, so requests for {path} could go to the "
                f"backend of {other.at.path}, without the annotations of this Ingress.",
                "Give both paths the pathType Prefix and the same server-alias, or give this path "
                "a host of its own.",
            )
    is_guarded = any(each in rule.ingress.annotations for each in nginx.facts.guards)
    is_open_beside = is_guarded and any(each.ingress is not rule.ingress for each in rules)
    if path_type == "Exact" and rule.is_regex:
        detail = f"This host's paths are regular expressions, but Traefik would match only {path}."
        return (blocker if is_open_beside else warning)(detail, "Use ImplementationSpecific.")
    if path_type == "ImplementationSpecific" and not (rule.is_regex or path.endswith("/")):
        detail = f"Traefik would match {path} only as a whole segment, and not {path}.html."
        if is_open_beside:
            detail += " Such requests would go to another Ingress, without this one's protection."
        remedy = "If that is what you mean, set its pathType to Prefix."
        return (blocker if is_open_beside else warning)(detail, remedy)
    return None
