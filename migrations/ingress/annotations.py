"""What becomes of each annotation of an Ingress."""

from compat.versions import Version
from migrations.booleans import TRUE
from migrations.ingress.controller import Nginx
from migrations.ingress.fate import Fate, blocker, of_loss, warning
from migrations.ingress.ingresses import SeenIngress
from migrations.ingress.snippets import SNIPPETS, snippet_fate, unknown_variables
from migrations.wording import is_placeholder, shown_name

_BUFFERING = "proxy-request-buffering"
_LIMITS = ("limit-connections", "limit-rpm", "limit-rps")


def fate_of(name: str, ingress: SeenIngress, nginx: Nginx, traefik: Version) -> Fate:
    facts, text = nginx.facts, ingress.annotations[name]
    if ingress.is_off:
        return Fate("obsolete", "This Ingress is turned off, or is in an archive.")
    word = None if text is None or is_placeholder(text) else text.strip().lower()
    for loss in facts.lost:
        if loss.covers(name) and (not loss.values or word in loss.values):
            return of_loss(loss, name, word)
        if loss.covers(name) and word is None:
            return warning(
                f"The value of {name} is not known. Traefik ignores it if it is "
                f"{' or '.join(loss.values)}. {loss.detail}",
                "Check the value that the cluster gets.",
            )
    if not facts.reads(name, traefik):
        return blocker(
            f"Traefik ignores {shown_name(name)}, and it is not known what that does in "
            "ingress-nginx.",
            "Check its spelling. Remove it if it neither protects nor routes anything.",
        )
    if name in SNIPPETS and text != "":
        return snippet_fate(name, text, nginx)
    if name in facts.switches and word in TRUE and (text or "").lower() != "true":
        return blocker(f'Traefik takes {name} to be off, unless it is "true".', 'Write "true".')
    if fate := _of_value(name, word, ingress, nginx):
        return fate
    details = [each.detail for each in facts.differences if name in each.names]
    return Fate("kept", " ".join(["Traefik reads it.", *details]))


def _of_value(name: str, word: str | None, ingress: SeenIngress, nginx: Nginx) -> Fate | None:
    facts, support = nginx.facts, nginx.facts.snippets
    known = (*support.variables, *(support.vhost_variables if name == "upstream-vhost" else ()))
    if name in facts.with_variables and (unknown := unknown_variables(ingress.text(name), known)):
        return blocker(f"Traefik does not fill in {unknown} in {name}.", "Write it without that.")
    if name.endswith("list-source-range") and (key := nginx.address_header):
        return blocker(
            f"Because of {key}, ingress-nginx holds {name} against the address in a header. "
            "Traefik would use the address of your proxy, and let in either everyone or no one.",
            "Set ipAllowListStrategy in the provider's values to suit your proxies. Test it from "
            "an address that has to be refused.",
        )
    if name in _LIMITS and word != "0" and (key := nginx.address_header):
        return blocker(
            f"Because of {key}, ingress-nginx counts {name} by the address in a header. Traefik "
            "would count by the address of your proxy, so all clients would share one limit.",
            "Move the limit to your proxy, or have the proxy use the PROXY protocol.",
        )
    if name == "server-alias" and "~" in ingress.text(name):
        return blocker(
            "Traefik takes no regular expression in server-alias, and would not serve those hosts.",
            "List the hosts by name.",
        )
    if (
        name == "ssl-passthrough"
        and word in TRUE
        and nginx.flag("enable-ssl-passthrough") != "true"
    ):
        return blocker(
            "ingress-nginx ignores ssl-passthrough, since --enable-ssl-passthrough is off. Traefik "
            "would hand the connections to the backend, past every other annotation.",
            "Remove the annotation.",
        )
    buffering = ingress.text(_BUFFERING) or ("on" if nginx.is_on(_BUFFERING) else "off")
    if name == "backend-protocol" and word in ("grpc", "grpcs") and buffering == "on":
        return blocker(
            "Traefik would read each whole request before it passes it on, so gRPC streams to this "
            "backend-protocol would hang.",
            f'Add the annotation {_BUFFERING}: "off".',
        )
    limit = ingress.text("proxy-body-size") or nginx.setting("proxy-body-size")
    if name in ("proxy-body-size", _BUFFERING) and buffering != "on" and limit != "0":
        return warning(
            f"While {_BUFFERING} is off, Traefik puts no limit on the size of a request.",
            "Turn buffering on, or limit the size in the application.",
        )
    if name in ("proxy-body-size", "client-body-buffer-size") and buffering == "on":
        return Fate("translated", "Traefik reads it, with proxyRequestBuffering in its values.")
    if name == "custom-http-errors" and word and "default-backend" not in ingress.annotations:
        return warning(
            "Traefik has no default backend, so custom-http-errors has no effect, and clients "
            "would get the backend's own error pages.",
            "Name a Service for the pages in the annotation default-backend.",
        )
    return None
