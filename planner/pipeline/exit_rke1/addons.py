"""The add-ons that `rke up` applies, as manifests for RKE2 to apply.

The messages that go to `account` are part of their findings' ids. Reword only the remedies.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from compat.apis import group_of
from migrations.documents.values import Json
from migrations.kubernetes.scopes import has_namespace
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.ingress import NGINX
from migrations.rke1_to_rke2.packaged import DNS, METRICS
from migrations.subjects import Field, Subject
from migrations.wording import listed, unused
from planner.cluster.view import ClusterView

_BUNDLED = {
    "coredns": DNS,
    "coredns-autoscaler": DNS,
    "kube-dns": DNS,
    "metrics-server": METRICS,
}
_BY_HAND = "Convert its objects for the new version, and put them in manifests/ by hand."


def copied_addons(new: Blueprint, view: ClusterView) -> dict[str, list[Json]]:
    """By file name, as the rules have left them in the working copy."""
    manifests: dict[str, list[Json]] = {}
    for field, name, roots in _addons(new, view):
        stem = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:50].strip("-")
        file = unused(stem, {each.removesuffix(".yaml") for each in manifests}) + ".yaml"
        if documents := _documents(new, field, [each for each in roots if each.value]):
            manifests[file] = documents
            new.account.translated(field, f"manifests/{file}")
        new.account.enter(field, "default", "It holds no object.")
    return manifests


def _addons(new: Blueprint, view: ClusterView) -> Iterator[tuple[Field, str, Sequence[Field]]]:
    config, included, root = view.config, view.cluster.included, view.inputs.root
    file = config.subject.address.file
    if (inline := config["addons"]).text:
        if (held := view.source(file).held(inline)) is None:
            new.account.leave(inline, "It does not parse.", _BY_HAND, "blocker")
        else:
            yield inline, "addons", held
    by_path = {os.path.realpath(root / name): name for name in included if name in view.files}
    for entry in (each for each in config["addons_include"].items() if each.text):
        path = (root / file).parent / entry.text.replace("\0", "")
        name = by_path.get(os.path.realpath(path))
        source = view.source(name) if name else None
        if entry.text.startswith("http"):
            remedy = "Download the file, list it in addons_include, and run `exit` again."
            new.account.leave(entry, "It is a URL, which is not fetched.", remedy, "blocker")
        elif source is None or source.is_partial or source.is_encrypted:
            why = "It names a file that is missing, encrypted, a template or not a manifest."
            new.account.leave(entry, why, _BY_HAND, "blocker")
        else:
            yield entry, f"addon-{PurePosixPath(source.file).stem}", source.roots


def _documents(new: Blueprint, field: Field, roots: Sequence[Field]) -> list[Json]:
    documents, left_out, bundled, unplaced = [], [], [], []
    for root in roots:
        subject = root.subject
        # One object that the server does not know would keep RKE2 from applying the whole file.
        if not subject.is_object or _is_unserved(new, subject):
            left_out.append(subject.label or "a document that is no object")
            continue
        if _is_for_a_bundled_addon(new, subject):
            bundled.append(subject.label)
            continue
        draft = root.draft()
        if has_namespace(subject.kind) and not subject.namespace:
            if new.config.catalog.api(subject.api_version, subject.kind):
                draft["metadata"]["namespace"].set("kube-system")  # where RKE1 put it
            else:
                unplaced.append(subject)
        origin = f"{subject.label} in {subject.address.file}"
        value = draft.whole
        is_crd = subject.kind == "CustomResourceDefinition"  # it names secrets, and holds none
        documents.append(value if is_crd else new.placeholders.hidden(value, subject.name, origin))
    causes = [
        f"{listed(labels, most=4)} in it, which {cause}"
        for labels, cause in (
            (left_out, f"{new.release.line} refuses"),
            (bundled, "only RKE1's own add-ons read"),
        )
        if labels
    ]
    if causes:
        remedy = "Convert or replace each object. Put add-on settings in a HelmChartConfig."
        why = f"That goes for {', and for '.join(causes)}. Any other object is in manifests/."
        new.account.leave(field, why, remedy, "blocker" if bundled else "warning")
    if unplaced:
        new.account.remark(
            field,
            "warning",
            f"No namespace is named by {listed((each.label for each in unplaced), most=4)}, and "
            "RKE1 takes kube-system for that.",
            "If the kind is namespaced, set namespace: kube-system in the copy in manifests/.",
        )
    return documents


def _is_unserved(new: Blueprint, subject: Subject) -> bool:
    catalog = new.config.catalog
    if api := catalog.api(subject.api_version, subject.kind):
        return not api.is_served(new.release.line)
    is_built_in = group_of(subject.api_version) in catalog.built_in_groups
    return is_built_in and "alpha" in subject.api_version


def _is_for_a_bundled_addon(new: Blueprint, subject: Subject) -> bool:
    """RKE2's have other names, and its ingress-nginx another namespace."""
    if subject.namespace == "ingress-nginx":
        return NGINX in new.charts or new.settings.get("ingress-controller") == "traefik"
    is_system = subject.namespace in (None, "kube-system") and has_namespace(subject.kind)
    return is_system and _BUNDLED.get(subject.name) in new.charts
