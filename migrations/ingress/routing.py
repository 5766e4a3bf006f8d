"""Requests that Traefik would route otherwise than ingress-nginx does, or not at all."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from compat.grouping import grouped
from migrations.addresses import without_secret_addresses
from migrations.ingress.controller import Nginx
from migrations.ingress.fate import Fate, blocker, warning
from migrations.ingress.ingresses import IngressPath, SeenIngress
from migrations.wording import is_placeholder, listed

_PLAIN_PATH = re.compile(r"/[A-Za-z0-9._/-]*")
_NOT_IN_GO = re.compile(r"\(\?<?[=!>]|\\[1-9K]|[*+?}]\+")
_CANARY_CHOOSERS = ("canary-by-header", "canary-by-cookie")


class Misroute(NamedTuple):
    ingress: SeenIngress
    topic: str
    fate: Fate


class _Rule(NamedTuple):
    ingress: SeenIngress
    at: IngressPath
    is_regex: bool
    has_canary: bool
    """Whether a header or a cookie chooses its canary, which gives it a second, longer rule."""

    @property
    def priority(self) -> int:
        """Traefik tries the router with the longest rule first."""
        return len(" && ".join(filter(None, (self._host_rule, self._path_rule))))

    @property
    def _host_rule(self) -> str:
        aliases = filter(None, map(str.strip, self.ingress.text("server-alias").split(",")))
        hosts = [f'Host("{each}")' for each in (self.at.host, *aliases) if self.at.host]
        return f"({' || '.join(hosts)})" if hosts[1:] else "".join(hosts)

    @property
    def _path_rule(self) -> str:
        path, stem = self.at.path, self.at.path.removesuffix("/")
        if not path:
            return ""
        if self.at.path_type == "Exact":
            return f'Path("{path}")'
        if self.is_regex:
            return f'PathRegexp("(?i)^{path}")'
        return f'(Path("{stem}") || PathPrefix("{stem}/"))' if stem else 'PathPrefix("/")'

    @property
    def start(self) -> str:
        """A pattern of the user's is never run, so only its plain start counts."""
        plain = _PLAIN_PATH.match(self.at.path)
        return plain[0] if plain else ""

    def outranks(self, other: "_Rule") -> bool:
        return self.has_canary or self.priority >= other.priority

    def takes(self, request: str) -> bool:
        path = self.at.path
        if self.at.path_type == "Exact":
            return request == path
        if self.is_regex:
            return request.lower().startswith(self.start.lower())
        return f"{request}/".startswith(f"{path.removesuffix('/')}/")


def misroutes(ingresses: Sequence[SeenIngress], nginx: Nginx) -> Iterator[Misroute]:
    running = [each for each in ingresses if not each.is_off]
    served = [each for each in running if not each.is_on("canary")]
    for each in served:
        for topic, fate in _of_ingress(each):
            yield Misroute(each, topic, fate)
    canaries = (e for e in running if e.is_on("canary") and any(map(e.text, _CANARY_CHOOSERS)))
    with_canary = {(at.host, at.path) for each in canaries for at in each.paths}
    by_host = _rules_by_host(served, with_canary)
    every = [rule for rules in by_host.values() for rule in rules]
    for rules in by_host.values():
        for rule in rules:
            for topic, fate in (*_of_rule(rule, rules, nginx), *_of_open_host(rule, every)):
                yield Misroute(rule.ingress, topic, fate)


def _rules_by_host(
    ingresses: Sequence[SeenIngress], with_canary: Container[tuple[str, str]]
) -> dict[tuple[str, SeenIngress | None], list[_Rule]]:
    """A host that is a template may be another one in each chart, so its key has the Ingress."""
    pairs = ((each, at) for each in ingresses for at in each.paths)
    groups = grouped(((at.host, e if "{{" in at.host else None), (e, at)) for e, at in pairs)
    found = {}
    for key, alike in groups.items():
        is_regex = any(e.is_on("use-regex") or e.text("rewrite-target") for e, _ in alike)
        found[key] = [_Rule(e, at, is_regex, (at.host, at.path) in with_canary) for e, at in alike]
    return found


def _of_ingress(ingress: SeenIngress) -> Iterator[tuple[str, Fate]]:
    hosts, as_rule = ingress.default_backend_hosts, "Replace it with a rule for the path /."
    if hosts is not None and "auth-type" in ingress.annotations:
        detail = "Traefik would serve spec.defaultBackend without the login of auth-type."
        yield "default backend login", blocker(detail, as_rule)
    if hosts and (hosts[1:] or not hosts[0]):
        detail = (
            "Traefik serves spec.defaultBackend only for one named host of an Ingress with rules, "
            "so it would drop the other requests."
        )
        yield "default backend", blocker(detail, "Replace it with the path / in each rule.")
    if "auth-tls-secret" in ingress.annotations and (hosts == [] or "" in ingress.hosts):
        detail = (
            "Traefik asks for a client certificate by the name of the host, and this Ingress has "
            "a route without a host. Clients would get in there without a certificate."
        )
        yield "certificate without host", blocker(detail, "Give every route a host.")
    if any(not (at.host or at.path) for at in ingress.paths):
        detail = "Traefik would drop the rule that has neither a host nor a path."
        yield "empty rule", blocker(detail, "Give it the path /.")


def _of_open_host(rule: _Rule, every: Sequence[_Rule]) -> Iterator[tuple[str, Fate]]:
    """ingress-nginx first chooses the host, and then looks only at the paths of that host."""
    host, path = rule.at.host, without_secret_addresses(rule.at.path or "/")
    if host and not host.startswith("*."):
        return
    taken = {
        other.at.host
        for other in every
        if other.at.host not in ("", host) and host in ("", "*." + other.at.host.partition(".")[2])
        if rule.outranks(other) and (rule.takes(other.start) or other.takes(rule.start))
    }
    if taken:
        detail = (
            f"Traefik tries its longest rule first, whatever the host. So the rule for {path} on "
            f"{host or 'any host'} could take requests for {listed(sorted(taken), most=3)}, "
            "without the annotations of their Ingresses."
        )
        yield f"host {host} {path}", blocker(detail, "Name this rule's hosts in full.")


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
    for other in rules:
        is_wider = len(other.at.path) < len(path) or (
            other.at.path == path and path_type == "Exact" != other.at.path_type
        )
        if not (is_wider and other.takes(rule.start)):
            continue
        if other.has_canary:
            return blocker(
                f"With the header or the cookie of the canary of {other.at.path}, requests for "
                f"{path} could go to the backends of {other.at.path}, without the annotations of "
                "this Ingress.",
                "Choose that canary by weight alone, or give this path a host of its own.",
            )
        if other.outranks(rule):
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
