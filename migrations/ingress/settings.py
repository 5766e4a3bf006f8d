"""Translate the settings of ingress-nginx, and account for each one."""

import re
from collections.abc import Iterator

from compat.replacements import ProviderOption
from migrations.booleans import FALSE, TRUE
from migrations.documents.values import Json, dotted
from migrations.ingress.addresses import translate_addresses
from migrations.ingress.controller import CLASS, CONFIG, FLAGS
from migrations.ingress.fate import Fate, blocker, of_loss, warning
from migrations.ingress.snippets import unknown_variables
from migrations.ingress.translation import (
    ENTRY_POINTS,
    OWNER_LABEL,
    PROVIDER,
    Translation,
    may_be_copied,
    path_of,
)
from migrations.subjects import Field
from migrations.wording import is_placeholder, shown_name

_SIZE = re.compile(r"(\d{1,15})([kmg]?)")
_BY_HAND = "Set it in Traefik's values by hand."
_GROUPS = {(), CONFIG, FLAGS, CLASS, ("controller",), ("controller", "service")}
_GROUPS |= {
    ("tcp",),
    ("udp",),
    ("controller", "service", "targetPorts"),
    ("controller", "publishService"),
}


def translate(new: Translation) -> Translation:
    _classes(new)
    _options(new)
    _tls(new)
    _clients(new)
    translate_addresses(new)
    for old, target in new.nginx.facts.copied.items():
        if (given := new.nginx.at(old)).value:
            new.set(path_of(target), given.value, given)
    for each in _unaccounted(new.nginx.root, new):
        new.enter(_fate_of(each, new), each)
    for path in new.nginx.hidden:
        new.account[path] = blocker(
            f"The value of {dotted(path)} could not be read, or is in a Secret, so it was not "
            "carried over.",
            "Write it in plain text among the chart's values, and refresh the plan. Or set its "
            "counterpart in Traefik's values by hand.",
        )
    return new


def _classes(new: Translation) -> None:
    """Traefik's own provider would serve an Ingress without a class, and ignore its annotations."""
    nginx, flags = new.nginx, new.nginx.root.at(FLAGS)
    new.set(("ingressClass", "enabled"), False)
    new.set(("providers", "kubernetesIngress", "enabled"), False)
    if new.keeps_apart:
        new.set(("providers", "kubernetesCRD", "labelSelector"), f"{OWNER_LABEL}={new.name}")
    new.set((*PROVIDER, "enabled"), False)
    own = nginx.root.at(CLASS)
    origins = own["controllerValue"], flags["controller-class"]
    new.set((*PROVIDER, "controllerClass"), nginx.controller_class, *origins)
    origins = nginx.at("controller.ingressClass"), flags["ingress-class"]
    new.set((*PROVIDER, "ingressClass"), nginx.annotated_class, *origins)
    for key, flag, is_on in (
        ("ingressClassByName", "ingress-class-by-name", nginx.takes_class_by_name),
        ("watchIngressWithoutClass", "watch-ingress-without-class", nginx.takes_classless),
    ):
        new.set((*PROVIDER, key), is_on, nginx.at("controller")[key], flags[flag])
    kept = (own[key] for key in ("name", "enabled", "default", "aliases", "annotations"))
    new.enter(Fate("kept", "The IngressClass stays, and Traefik serves it."), *kept)
    scope = nginx.at("controller.scope")
    namespace, selector = nginx.flag("watch-namespace"), nginx.flag("watch-namespace-selector")
    if not namespace and scope["enabled"].value:
        namespace = scope["namespace"].text or new.namespace or "$(POD_NAMESPACE)"
    if namespace:
        new.set((*PROVIDER, "watchNamespace"), namespace, scope, flags["watch-namespace"])
    elif selector := selector or scope["namespaceSelector"].text:
        origin = flags["watch-namespace-selector"]
        new.set((*PROVIDER, "watchNamespaceSelector"), selector, scope, origin)
    passthrough = Fate("obsolete", "Traefik needs no switch for ssl-passthrough.")
    new.enter(passthrough, flags["enable-ssl-passthrough"])


def _options(new: Translation) -> None:
    nginx = new.nginx
    for key, option in nginx.facts.options.items():
        if not (text := nginx.setting(key)):
            continue
        value, origin = _converted(text, option), new.config(key)
        unknown = option.is_guard and unknown_variables(text, nginx.facts.snippets.variables)
        if value is None or unknown or not may_be_copied(value):
            fate = blocker if option.is_guard else warning
            remedy = f"Set {option.name} in the provider's values by hand."
            new.enter(fate(f"The value of {key} could not be carried over.", remedy), origin)
        elif value == 0 and option.unit != "switch":  # the chart takes 0 for unset
            argument = f"--{'.'.join(PROVIDER)}.{option.name}=0".lower()
            new.append(("additionalArguments",), argument)
            new.translated("additionalArguments", origin)
        else:
            new.set((*PROVIDER, option.name), value, origin)
    keys = ("allow-snippet-annotations", "annotations-risk-level")
    origins = *map(new.config, keys), nginx.at("controller.allowSnippetAnnotations")
    new.set((*PROVIDER, "allowSnippetAnnotations"), nginx.allows_snippets, *origins)


def _converted(text: str, option: ProviderOption) -> Json:
    word = text.lower()
    match option.unit:
        case "switch":
            return True if word in (*TRUE, "on") else False if word in (*FALSE, "off") else None
        case "bytes" | "number":
            size = _SIZE.fullmatch(word)
            if not size or (size[2] and option.unit == "number"):
                return None
            return int(size[1]) * 1024 ** " kmg".index(size[2] or " ")
        case "list":
            return _items(text)
        case "text":
            return text


def _items(text: str) -> list[str]:
    return list(filter(None, re.split(r"[,\s]+", text)))


def _tls(new: Translation) -> None:
    nginx = new.nginx
    keys = ("hsts", "hsts-max-age", "hsts-include-subdomains", "hsts-preload")
    origins, age = list(map(new.config, keys)), nginx.setting("hsts-max-age")
    if not nginx.is_on("hsts"):
        new.enter(Fate("obsolete", "Traefik sends no HSTS header either."), *origins)
    elif re.fullmatch("[0-9]{1,12}", age):
        headers = {"stsSeconds": int(age), "stsIncludeSubdomains": nginx.is_on(keys[2])}
        headers |= {"stsPreload": True} if nginx.is_on(keys[3]) else {}
        new.add_middleware("hsts", {"headers": headers}, "websecure")
        new.translated("a Middleware for HSTS in extraObjects", *origins)
    else:
        new.enter(warning("Traefik would send no HSTS header.", _BY_HAND), *origins)

    protocols, origin = set(_items(nginx.setting("ssl-protocols"))), new.config("ssl-protocols")
    if protocols == {"TLSv1.2", "TLSv1.3"}:
        new.enter(Fate("obsolete", "Traefik allows the same TLS versions by default."), origin)
    elif protocols == {"TLSv1.3"}:
        new.add_object("TLSOption", "default", {"minVersion": "VersionTLS13"})
        new.translated("a TLSOption in extraObjects", origin)
    else:
        new.enter(
            warning("Traefik would allow TLS 1.2 and 1.3, whatever ssl-protocols says.", _BY_HAND),
            origin,
        )

    origin = nginx.root.at((*FLAGS, "default-ssl-certificate"))
    # A variable, as in ${DOMAIN/./-}, can have slashes of its own.
    if found := re.fullmatch(
        r"((?:\$\{[^}]*\}|[^/$]|\$\(POD_NAMESPACE\))+)/(.+)", origin.text.strip()
    ):
        namespace = None if "POD_NAMESPACE" in found[1] else found[1]
        new.add_object(
            "TLSStore", "default", {"defaultCertificate": {"secretName": found[2]}}, namespace
        )
        new.translated("a TLSStore in extraObjects", origin)

    origin = new.config("force-ssl-redirect")
    if not nginx.is_on("force-ssl-redirect"):
        new.enter(Fate("obsolete", "It is off, as it is in Traefik."), origin)
    elif any(each.text(origin.key).lower() in FALSE for each in new.ingresses):
        detail = (
            "An Ingress turns force-ssl-redirect off, and Traefik can only redirect all or none. "
            "The others would be served over plain HTTP."
        )
        new.enter(blocker(detail, 'Give each of them force-ssl-redirect: "true".'), origin)
    else:
        spec = {"redirectScheme": {"scheme": "https", "permanent": True}}
        new.add_middleware("to-https", spec, "web")
        new.translated("a Middleware that redirects to HTTPS in extraObjects", origin)


def _clients(new: Translation) -> None:
    """Whose word is taken for a client's address, and which addresses get in."""
    nginx, proxies = new.nginx, new.config("proxy-real-ip-cidr")
    trusted, key = _items(nginx.setting(proxies.key)), nginx.address_header
    is_hidden = proxies.path in nginx.hidden
    switches = [new.config(each) for each in ("use-forwarded-headers", "enable-real-ip")]
    if nginx.is_on("use-proxy-protocol") and not is_hidden:
        for name in ENTRY_POINTS.values():
            path = ("ports", name, "proxyProtocol", "trustedIPs")
            new.set(path, trusted, proxies, new.config("use-proxy-protocol"))
    if not any(nginx.is_on(each.key) for each in switches):
        unused = (proxies, new.config("use-proxy-protocol"), new.config("forwarded-for-header"))
        new.enter(Fate("obsolete", "It has no effect with these settings."), *switches, *unused)
    elif is_hidden:
        new.enter(Fate("manual", f"It can be carried over only with {proxies.key}."), *switches)
    elif proxies.text:
        for name in ENTRY_POINTS.values():
            path = ("ports", name, "forwardedHeaders", "trustedIPs")
            new.set(path, trusted, proxies, *switches)
    else:
        on = [each for each in switches if nginx.is_on(each.key)]
        fate = blocker(
            f"With {on[0].key}, ingress-nginx believes the X-Forwarded headers of any client. "
            "Traefik believes only the proxies that you name. Without them, backends would see the "
            "proxy's address, and a redirect to HTTPS could loop.",
            "Set proxy-real-ip-cidr to the addresses of your proxies, and refresh the plan.",
        )
        new.enter(fate, on[0])
        new.enter(Fate("obsolete", f"It adds nothing to {on[0].key}."), *switches)
    if (header := new.config("forwarded-for-header")).text.lower() not in ("", "x-forwarded-for"):
        detail = (
            "Traefik takes a client's address only from X-Forwarded-For, whatever "
            "forwarded-for-header says."
        )
        new.enter(warning(detail, "Check that your proxy sets that header too."), header)

    allowed = new.config("whitelist-source-range")
    if not allowed.text.strip():
        return
    if key or is_placeholder(allowed.text) or any(each.has_allow_list for each in new.ingresses):
        fate = blocker(
            "Traefik would ignore the global whitelist-source-range, and let everyone in. A list "
            "on its entry points would not behave the same, given your other settings.",
            "Give each Ingress the annotation allowlist-source-range.",
        )
        new.enter(fate, allowed)
    else:
        spec = {"ipAllowList": {"sourceRange": _items(allowed.text)}}
        new.add_middleware("allow-list", spec, *ENTRY_POINTS.values())
        new.translated("a Middleware with an allow list in extraObjects", allowed)


def _unaccounted(group: Field, new: Translation) -> Iterator[Field]:
    for each in (e for e in group.entries() if e.path not in new.account):
        if each.path in _GROUPS:
            yield from _unaccounted(each, new)
        else:
            yield each


def _fate_of(setting: Field, new: Translation) -> Fate:
    is_flag = setting.path[:-1] == FLAGS
    is_empty = setting.value in (None, "", [], {}) and not is_flag
    if is_empty or setting["enabled"].value is False:
        return Fate("obsolete", "It is empty or turned off.")
    name, is_own = dotted(setting.path), is_flag or setting.path[:-1] == CONFIG
    shown = f"{'--' * is_flag}{shown_name(setting.key)}" if is_own else shown_name(name)
    for loss in new.nginx.facts.settings:
        if loss.covers(name) or loss.covers(dotted(setting.path[:2])):
            return of_loss(loss, shown, setting.text or None)
    if is_own:
        return blocker(
            f"Traefik ignores {shown}, and it is not known whether that opens or drops a route.",
            "Look it up in ingress-nginx's docs, and set its counterpart in Traefik's values.",
        )
    return warning(
        f"{shown} was not carried over.", "If Traefik needs it too, set it in its values."
    )
