from collections.abc import Iterator

from compat.rke1.config import unstyled
from compat.versions import version
from migrations.documents.syntaxes import HCL_SUFFIXES
from migrations.rke1.config import COMPONENTS, RKE_SOURCE
from migrations.rke1.config_keys import Match, is_no_setting, likely_key, matched_keys
from migrations.rule import Context, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Field, Subject
from migrations.wording import listed

_OWN_RULE = ("pod_security_policy",)


@config_rule(
    "ignored-key",
    versions="every version",
    sources=[f"{RKE_SOURCE}/cluster/cluster.go", f"{RKE_SOURCE}/types/rke_types.go"],
)
def ignored_key(_: Subject, context: Context) -> Iterator[Problem]:
    """RKE ignores a key without saying so.

    The setting has never been in effect, so correcting it would change the cluster. That is why
    there is no patch.
    """
    config, rke = context.cluster, context.after.rke
    for match in matched_keys(config):
        field = match.field
        if match.key is None:
            # A provider refuses a name that it does not know, and spells some in its own way.
            is_providers = field.subject.address.file.endswith(HCL_SUFFIXES)
            if not (is_providers or is_no_setting(field, config)):
                yield _undefined(match, context)
        elif rke and match.key.rke and rke not in match.key.rke and field.key not in _OWN_RULE:
            yield Problem(
                field,
                "warning",
                f"RKE {rke} does not know {field}, and ignores it.",
                f"Only RKE {match.key.rke} reads this key. Expect no effect with other releases.",
            )
    for service in (*COMPONENTS, "etcd"):
        if (image := config[f"services.{service}.image"]).text:
            message = f"RKE overwrites {image} with the image of the Kubernetes version."
            yield Problem(image, "note", message, "Delete it.")
    skip = config["ignore_docker_version"]
    if skip.value is True and context.upgrader != "terraform" and rke and rke >= version("1.1.3"):
        yield Problem(
            skip,
            "note",
            f"From v1.1.3, RKE overwrites {skip} with its command-line flag.",
            "The plan's commands pass that flag. Delete the key to have Docker's version checked.",
            sources=["https://github.com/rancher-archives/rke/issues/3181"],
        )


def _undefined(match: Match, context: Context) -> Problem:
    field = match.field
    message = f"RKE has no key {field}, and ignores it"
    if flags := _flags_under(field):
        message += f", with the flags {listed(flags)}"
    if likely := likely_key(match, context.catalog):
        remedy = f"Did you mean {likely}? Correcting it puts the setting into effect."
    else:
        remedy = "Delete it, or move it to where RKE reads it."
    return Problem(field, "warning", f"{message}.", remedy)


def _flags_under(field: Field) -> list[str]:
    if unstyled(field.key) == "extraargs":
        return [flag.key for flag in field.entries()]
    return [flag for entry in field.entries() for flag in _flags_under(entry)]
