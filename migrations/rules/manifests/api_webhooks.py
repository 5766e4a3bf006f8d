from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE, Conversion, converted
from migrations.rule import Context, Problem
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject

WEBHOOK_KINDS = ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]


@rule_at("1.22", "webhook-api", kinds=WEBHOOK_KINDS, sources=[GUIDE])
def webhook_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta API of admission webhooks is removed.

    With v1's defaults a webhook gets more requests, has a shorter timeout, and blocks requests when
    it is down. The patch sets the old defaults explicitly. v1 also requires sideEffects, which only
    the webhook's owner can declare.
    """
    yield from converted(subject.root, context, "webhook-api", _restructure, _leftovers)


def _leftovers(root: Field) -> list[Field]:
    if not root["apiVersion"].text.endswith("/v1"):
        return []
    whole = [hook for hook in root["webhooks"].items() if hook["rules"].value]
    required = (hook[key] for hook in whole for key in ("admissionReviewVersions", "sideEffects"))
    return [field for field in required if field.value in (None, "Unknown", "Some")]


def _restructure(conversion: Conversion) -> None:
    names: set[str] = set()
    for hook in conversion.root["webhooks"].items():
        name, effects = hook["name"].text, hook["sideEffects"]
        if not hook["clientConfig"].value:
            conversion.refuse_as_partial("clientConfig")
            return
        if effects.text not in ("None", "NoneOnDryRun"):
            conversion.refuse(
                effects,
                f"A webhook's sideEffects is {effects.text or 'Unknown by default'}, and v1 has no "
                "equivalent.",
                "Set sideEffects to None if the webhook changes nothing outside the request, or to "
                "NoneOnDryRun if it skips such changes on a dry run.",
            )
        if name in names:
            conversion.refuse(hook["name"], f"Two webhooks are called {name}.", "Rename one.")
        names.add(name)
        conversion.keep(hook["failurePolicy"], "Ignore")
        conversion.keep(hook["matchPolicy"], "Exact")
        conversion.keep(hook["timeoutSeconds"], 30)
        if not hook["admissionReviewVersions"].value:
            hook["admissionReviewVersions"].remove()
            conversion.keep(hook["admissionReviewVersions"], ["v1beta1"])
