"""The conversions that each change a field or two."""

from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE, Conversion, converted, removals
from migrations.rule import Context, Problem, at, rule
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject
from migrations.wording import listed

_NO_POD = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match"


@rule_at("1.25", "disruption-budget-api", kinds=["PodDisruptionBudget"], sources=[GUIDE])
def disruption_budget_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta API of PodDisruptionBudget is removed.

    An empty selector matched no pod, and in v1 matches every pod of the namespace, which can stop
    a drain. The patch writes the selector that the server itself uses for "none".
    """

    def restructure(conversion: Conversion) -> None:
        selector = conversion.spec["selector"]
        known = ("matchLabels", "matchExpressions")
        if stray := [entry.key for entry in selector.entries() if entry.key not in known]:
            cause = f"Its selector has {listed(stray)} outside matchLabels, which had no effect."
            choice = "Move that under matchLabels if those pods are to be protected, or drop it."
            conversion.refuse(selector, cause, choice)
        if selector.value is None or any(selector[key].value for key in known):
            return
        selector["matchExpressions"].set([{"key": _NO_POD, "operator": "Exists"}])
        conversion.remark(
            "warning",
            selector,
            "This PodDisruptionBudget's selector is empty, so it protects no pod. The patch keeps "
            "it that way.",
            "Give it a real selector, or delete it.",
        )

    yield from converted(subject.root, context, "disruption-budget-api", restructure)


@rule(
    "flow-control-api",
    kinds=["PriorityLevelConfiguration"],
    due=removals,
    versions="1.26, 1.29 and 1.32",
    sources=[GUIDE],
)
def flow_control_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta APIs of PriorityLevelConfiguration are removed, one after another.

    assuredConcurrencyShares is renamed in v1beta3. Before v1 a value of 0 meant 30. In v1 it means
    0.
    """

    def leftovers(root: Field) -> list[Field]:
        is_renamed = root["apiVersion"].text.endswith(("/v1beta3", "/v1"))
        return root.select("spec.limited.assuredConcurrencyShares") if is_renamed else []

    def restructure(conversion: Conversion) -> None:
        limited = conversion.spec["limited"]
        old, new = limited["assuredConcurrencyShares"], limited["nominalConcurrencyShares"]
        if conversion.new.endswith("/v1beta2"):
            return
        old.remove() if new.exists else old.move_to(new)
        if conversion.new.endswith("/v1") and new.value == 0:
            new.set(30)
            conversion.kept.append("meaning of 0 shares, 30")

    yield from converted(subject.root, context, "flow-control-api", restructure, leftovers)


_TOPOLOGY = {"kubernetes.io/hostname": "nodeName", "topology.kubernetes.io/zone": "zone"}


@rule_at("1.25", "endpoint-slice-api", kinds=["EndpointSlice"], sources=[GUIDE])
def endpoint_slice_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta API of EndpointSlice is removed.

    zone and nodeName replace an endpoint's topology. v1 has no place for its other keys.
    """

    def leftovers(root: Field) -> list[Field]:
        return (
            root.select("endpoints.*.topology") if root["apiVersion"].text.endswith("/v1") else []
        )

    def restructure(conversion: Conversion) -> None:
        for topology in conversion.root.select("endpoints.*.topology"):
            for old, new in _TOPOLOGY.items():
                if topology[old].text:
                    topology.parent[new].set_default(topology[old].text)
            if lost := [entry.key for entry in topology.entries() if entry.key not in _TOPOLOGY]:
                message = f"v1 has no place for the topology key {listed(lost)}, so it is dropped."
                conversion.remark("warning", topology, message, "Check that nothing reads it.")
            topology.remove()

    yield from converted(subject.root, context, "endpoint-slice-api", restructure, leftovers)


_EVENT_NEEDS = ("eventTime", "action", "reason", "reportingController", "reportingInstance", "type")


@rule(
    "request-api",
    kinds=["CertificateSigningRequest", "SubjectAccessReview", "LocalSubjectAccessReview", "Event"],
    due=at("1.22", "1.25"),
    versions="1.22; 1.25 for Event",
    sources=[GUIDE],
)
def request_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta APIs of signing requests, access reviews and events are removed.

    A signing request has to name its signer in v1, and the old default is not allowed. An event has
    to say who reported what, and when.
    """

    def leftovers(root: Field) -> list[Field]:
        if not root["apiVersion"].text.endswith("/v1"):
            return []
        spec = root["spec"]
        needed = [spec["signerName"], spec["usages"]] if spec["request"].value else []
        return spec.select("group") + [field for field in needed if field.value is None]

    restructure = {"CertificateSigningRequest": _signing_request, "Event": _event}.get(
        subject.kind, _access_review
    )
    yield from converted(subject.root, context, "request-api", restructure, leftovers)


def _access_review(conversion: Conversion) -> None:
    conversion.spec["group"].move_to(conversion.spec["groups"])


def _signing_request(conversion: Conversion) -> None:
    signer, usages = conversion.spec["signerName"], conversion.spec["usages"]
    if signer.text in ("", "kubernetes.io/legacy-unknown"):
        conversion.refuse(
            signer,
            "It names no signer that v1 takes.",
            "Set signerName: kubernetes.io/kube-apiserver-client for a client certificate, or a "
            "signer of your own.",
        )
    if usages.words():
        usages.set(list(dict.fromkeys(usages.words())))
    else:
        usages.remove()
        conversion.keep(usages, ["digital signature", "key encipherment"])


def _event(conversion: Conversion) -> None:
    root = conversion.root
    if missing := [key for key in _EVENT_NEEDS if not root[key].text]:
        conversion.refuse(
            root["apiVersion"], f"v1 needs {listed(missing)}.", "Add them, or delete it."
        )
    if root["type"].text not in ("", "Normal", "Warning"):
        conversion.refuse(root["type"], "v1 knows no such type.", "Use Normal or Warning.")
    for entry in root.entries():
        if entry.key.startswith("deprecated") and entry.value:
            conversion.refuse(entry, f"v1 refuses {entry.key}.", "Remove it, or delete the event.")
