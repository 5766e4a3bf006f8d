"""cert-manager's two changes of API: a new group at 0.11, and v1 alone from 1.6."""

from collections.abc import Iterator
from functools import partial

from migrations.deployed import Deployed
from migrations.rule import ByKind, Context, Fix, Problem, at, of_kinds, rule, words
from migrations.subjects import Field, Subject
from migrations.wording import listed

_GUIDES = (
    "https://github.com/cert-manager/website/tree/776e5dba5651/content/docs/releases/upgrading"
)
_CODE = "https://github.com/cert-manager/cert-manager/tree"
_OLD_GROUP, _GROUP = "certmanager.k8s.io", "cert-manager.io"
_WRITTEN = ("Certificate", "CertificateRequest", "ClusterIssuer", "Issuer")
_GENERATED = ("Challenge", "Order")

_ANNOTATIONS = {
    f"{_OLD_GROUP}/{name}": f"{_GROUP}/{name}"
    for name in (
        "allow-direct-injection",
        "alt-names",
        "certificate-name",
        "cluster-issuer",
        "common-name",
        "inject-apiserver-ca",
        "inject-ca-from",
        "inject-ca-from-secret",
        "ip-sans",
        "issuer",
        "issuer-kind",
        "issuer-name",
        "private-key-secret-name",
    )
} | {
    f"{_OLD_GROUP}/acme-{name}": f"acme.{_GROUP}/{name}"
    for name in ("http01-edit-in-place", "http01-ingress-class")
}
_SOLVER_ANNOTATIONS = (f"{_OLD_GROUP}/acme-challenge-type", f"{_OLD_GROUP}/acme-dns01-provider")
_ISSUER_ANNOTATIONS = (f"{_GROUP}/issuer", f"{_GROUP}/cluster-issuer")

_BEFORE_V1 = ("v1alpha2", "v1alpha3", "v1beta1")
# Each old field of a spec, with its place in v1 and the versions that have it.
_RENAMES: dict[str, dict[str, tuple[str, tuple[str, ...]]]] = {
    "Certificate": {
        "emailSANs": ("emailAddresses", _BEFORE_V1),
        "uriSANs": ("uris", _BEFORE_V1),
        "organization": ("subject.organizations", _BEFORE_V1[:1]),
        "keyAlgorithm": ("privateKey.algorithm", _BEFORE_V1[:2]),
        "keyEncoding": ("privateKey.encoding", _BEFORE_V1[:2]),
        "keySize": ("privateKey.size", _BEFORE_V1[:2]),
    },
    "CertificateRequest": {"csr": ("request", _BEFORE_V1[:2])},
}
_PROVIDERS = {"acmedns": "acmeDNS", "azuredns": "azureDNS", "clouddns": "cloudDNS"}
_CAPITALISED = {"keyAlgorithm": ("rsa", "ecdsa"), "keyEncoding": ("pkcs1", "pkcs8")}


def _installs(release: str, subject: Subject, context: Context) -> list[Deployed]:
    """Empty for a part of cert-manager's own manifest, which is replaced as a whole."""
    is_part = subject.name.startswith("cert-manager-webhook") or subject.name.endswith(_OLD_GROUP)
    if is_part and subject.address.file in context.once(_own_files):
        return []
    return [each for each in context.deployed("cert-manager") if each.reaches(release)]


def _own_files(context: Context) -> set[str]:
    installs = context.deployed("cert-manager")
    return {spot.address.file for each in installs for spot in each.containers}


def _annotated(subjects: ByKind, context: Context) -> list[Subject]:
    everything = of_kinds(subjects, subjects) if context.deployed("cert-manager") else []
    overlaid = context.overlays.additions
    return [
        each
        for each in everything
        if _holds_values(each, context)
        or ("annotations" in each.metadata and _OLD_GROUP in str(each.metadata["annotations"]))
        or each in overlaid
    ]


def _holds_values(subject: Subject, context: Context) -> bool:
    return subject.kind in context.deployer_kinds or subject.kind == "App"  # Rancher's


def _old_acme(subject: Subject) -> list[Field]:
    acme = subject["spec"]["acme"]
    fields = [acme] if subject.kind == "Certificate" else [acme["http01"], acme["dns01"]]
    return [field for field in fields if field.exists]


_rule = partial(rule, due=at(), components=["cert-manager"])


@_rule(
    "cert-manager-acme",
    kinds=["Certificate", "ClusterIssuer", "Issuer"],
    versions="cert-manager 0.11",
    sources=[_GUIDES, f"{_CODE}/v0.11.0/pkg/apis/acme/v1alpha2"],
)
def cert_manager_acme(subject: Subject, context: Context) -> Iterator[Problem]:
    """cert-manager removes the original way to configure ACME challenges.

    Each Certificate used to say how its domains are validated. Now the issuer has a list of
    solvers, each with a selector. That list has to suit every Certificate of the issuer, in this
    repository or not, so there is no patch.
    """
    group = subject.api_version.partition("/")[0]
    old = _old_acme(subject)
    if not (old and group in (_OLD_GROUP, _GROUP) and _installs("0.11", subject, context)):
        return
    yield Problem(
        old[0],
        "blocker",
        f"cert-manager 0.11 and later do not read {listed(old, 'or')}, the old way to say how ACME "
        "challenges are solved.",
        f"Put the settings in the issuer's spec.acme.solvers, and delete {listed(old)}. Solvers "
        "work from 0.8, so you can do this before the upgrade.",
    )


@_rule(
    "cert-manager-group",
    kinds=[*_WRITTEN, *_GENERATED],
    versions="cert-manager 0.11",
    sources=[_GUIDES, "https://github.com/rancher/rancher/issues/26674"],
)
def cert_manager_group(subject: Subject, context: Context) -> Iterator[Problem]:
    """cert-manager's objects move from certmanager.k8s.io to cert-manager.io.

    No release serves both groups, and nothing carries the live objects over. They are created
    again from the patched files, once the new release is installed.
    """
    place, new = subject["apiVersion"], f"{_GROUP}/v1alpha2"
    if place.text != f"{_OLD_GROUP}/v1alpha1" or not _installs("0.11", subject, context):
        return
    message = f"cert-manager 0.11 and later do not serve {place.text} {subject.kind}."
    if subject.kind in _GENERATED:
        yield _generated(subject, message)
    elif old := _old_acme(subject):
        remedy = f"Replace {listed(old)} first. Then refresh the plan to get a patch for the rest."
        yield Problem(place, "blocker", message, remedy)
    else:
        draft = place.draft().set(new)
        if (group := subject["spec"]["issuerRef"]["group"]).text == _OLD_GROUP:
            draft.beside(group).set(_GROUP)
        fix = Fix(f"Move to {new}", "recreate", [draft])
        yield Problem(place, "blocker", message, f"Use {new}.", fix)


def _generated(subject: Subject, message: str) -> Problem:
    remedy = f"Remove it from the repository: cert-manager creates each {subject.kind} itself."
    return Problem(subject["apiVersion"], "blocker", message, remedy)


@_rule(
    "cert-manager-annotation",
    kinds=None,
    mentions=words(_OLD_GROUP),
    among=_annotated,
    versions="cert-manager 0.11",
    sources=[_GUIDES, f"{_CODE}/v0.11.0/pkg/apis/certmanager/v1alpha2"],
)
def cert_manager_annotation(subject: Subject, context: Context) -> Iterator[Problem]:
    """cert-manager stops reading the annotations that begin with certmanager.k8s.io.

    Nothing fails at once: an Ingress keeps its certificate until that expires. Where 0.11 or later
    is running already, an Ingress is not patched, since its Secret may come from elsewhere by now
    and cert-manager would write over it.
    """
    if not (installs := _installs("0.11", subject, context)):
        return
    is_crossing = any(each.crosses("0.11") for each in installs)
    own = subject["metadata"]["annotations"]
    nested = _annotations_below(subject["spec"]) if _holds_values(subject, context) else ()
    for annotations in (own, *nested):
        entries = annotations.entries()
        if dropped := [entry for entry in entries if entry.key in _SOLVER_ANNOTATIONS]:
            yield Problem(
                dropped[0],
                "warning",
                f"cert-manager 0.11 and later ignore {listed(each.key for each in dropped)}, and "
                "there is no replacement annotation.",
                "Check that the issuer's spec.acme.solvers selects the right solver for these "
                "hosts. Then delete the ignored annotations.",
                topic="solver",
            )
        if old := [entry for entry in entries if _lacks_successor(entry)]:
            yield _rename_annotations(old, is_own=annotations is own, is_crossing=is_crossing)


def _annotations_below(field: Field) -> Iterator[Field]:
    for child in field.entries() + field.items():
        if child.key.lower().endswith("annotations"):
            yield child
        else:
            yield from _annotations_below(child)


def _lacks_successor(annotation: Field) -> bool:
    if (new := _ANNOTATIONS.get(annotation.key)) is None:
        return False
    successors = _ISSUER_ANNOTATIONS if new in _ISSUER_ANNOTATIONS else (new,)
    return not any(annotation.parent[key].exists for key in successors)


def _rename_annotations(old: list[Field], *, is_own: bool, is_crossing: bool) -> Problem:
    first = old[0]
    message = f"cert-manager 0.11 and later ignore {listed(each.key for each in old)}."
    remedy = f"Use {listed(_ANNOTATIONS[each.key] for each in old)}."
    if not is_crossing and (first.subject.kind == "Ingress" or not is_own):
        remedy += " If the certificate now comes from elsewhere, only delete the old name."
        return Problem(first, "warning", message, remedy)
    if not is_own:
        return Problem(first, "blocker", message, remedy)
    draft = first.parent.draft()
    for each in old:
        draft[each.key].move_to(draft[_ANNOTATIONS[each.key]])
    fix = Fix("Rename cert-manager's annotations", "none", [draft])
    return Problem(first, "blocker", message, remedy, fix)


@_rule(
    "cert-manager-api",
    kinds=[*_WRITTEN, *_GENERATED],
    versions="cert-manager 1.6; patched from 1.0",
    sources=[_GUIDES, f"{_CODE}/v1.5.0/pkg/apis"],
)
def cert_manager_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """cert-manager stops serving v1alpha2, v1alpha3 and v1beta1.

    v1 is served from 1.0. It groups the private key's settings, and renames a few other fields and
    three DNS providers. The patch covers your files. The objects stored in the cluster need `cmctl
    upgrade migrate-api-version` as well.
    """
    group, _, served = subject.api_version.partition("/")
    is_ours = group == (f"acme.{_GROUP}" if subject.kind in _GENERATED else _GROUP)
    if not (is_ours and (installs := _installs("1.0", subject, context))):
        return
    draft = subject.root
    if served == "v1":
        for old, new, _versions in _renames(draft):
            message = f"This {subject.kind} declares {_GROUP}/v1, which has no field {old}."
            remedy = f"Use {new}, if the setting is still wanted."
            yield Problem(old, "warning", message, remedy, topic=old.key)
    if served not in _BEFORE_V1:
        return
    message = f"cert-manager 1.6 and later do not serve {subject.api_version}."
    is_gone = any(each.reaches("1.6") for each in installs)
    if not is_gone and not context.reaches("1.16"):
        is_gone, message = True, "Before Kubernetes 1.16, cert-manager 1.0 and later serve only v1."
    if subject.kind in _GENERATED:
        yield from [_generated(subject, message)] * is_gone
        return
    draft["apiVersion"].set(f"{_GROUP}/v1")
    obstacles = [cause for each in _renames(draft) if (cause := _move(*each, served))]
    yield Problem(
        subject["apiVersion"],
        "blocker" if is_gone else "warning",
        " ".join([message, *obstacles]),
        f"Convert it to {_GROUP}/v1 by hand." if obstacles else f"Use {_GROUP}/v1.",
        None if obstacles else Fix(f"Convert to {_GROUP}/v1", "none", [draft]),
    )


def _renames(root: Field) -> list[tuple[Field, Field, tuple[str, ...]]]:
    spec = root["spec"]
    found: list[tuple[Field, Field, tuple[str, ...]]] = []
    for old, (path, versions) in _RENAMES.get(root.subject.kind, {}).items():
        found.append((spec[old], spec.at(tuple(path.split("."))), versions))
    for solver in spec.select("acme.solvers.*.dns01"):
        found += [(solver[old], solver[new], _BEFORE_V1) for old, new in _PROVIDERS.items()]
    return [each for each in found if each[0].exists]


def _move(old: Field, new: Field, versions: tuple[str, ...], served: str) -> str | None:
    """Move one field to its place in v1, or say why not."""
    if old.value in (None, ""):
        old.remove()
    elif served not in versions:
        return f"It has {old}, which is not a field of {served}."
    elif new.exists:
        return f"It has both {old} and {new}."
    elif old.key not in _CAPITALISED:
        old.move_to(new)
    elif old.text in _CAPITALISED[old.key]:
        old.move_to(new)
        new.set(new.text.upper())
    else:
        return f"Its {old} is not {listed(_CAPITALISED[old.key], 'or')}, and v1 needs upper case."
    return None
