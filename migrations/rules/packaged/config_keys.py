"""Keys and values of config.yaml that the release ignores or refuses."""

from collections.abc import Iterator

from compat.config_changes import KeyChange, config_changes
from compat.hazards import Severity
from compat.packaged import PackagedFacts, Role
from compat.versions import Packaged
from migrations.packaged.arguments import ETCD_KEYS, listed_arguments
from migrations.packaged.config import NodeSetting
from migrations.packaged.recognise import role_of, servers_in
from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import packaged_rule
from migrations.rules.rke1.component_options import renaming
from migrations.subjects import Subject
from migrations.wording import closest, is_placeholder, shown_name

_PARSER = "https://github.com/k3s-io/k3s/tree/66a14f0e872c/pkg/configfilearg"
_RANCHER = "https://github.com/rancher/rancher/blob/59bd052e44/pkg/capr/planner/filter.go"
_OTHER: dict[Packaged, Packaged] = {"rke2": "k3s", "k3s": "rke2"}
_TAKES_EFFECT = "Correcting it puts the setting into effect."


@packaged_rule("config-key", versions="every version", sources=[_PARSER, _RANCHER])
def config_key(subject: Subject, context: Context) -> Iterator[Problem]:
    """RKE2, K3s or Rancher does not know a key of config.yaml.

    A server skips such a key with a warning in its log, and so does an RKE2 agent. A K3s agent
    does not start. Rancher drops the key without a word, as it does a key that ends in + and a
    value that is a bare number or a mapping. Correcting a key changes the cluster, so there is no
    patch.
    """
    for setting in context.packaged.settings_in(subject):
        # The short names of flags are keys too, and SOPS removes its own key when it decrypts.
        is_exempt = len(setting.name) == 1 or setting.name == "sops" or is_placeholder(setting.name)
        if _change_for(setting.name, None, context):
            continue
        if problem := (None if is_exempt else _unknown(setting, context)) or _dropped(setting):
            yield problem


def _unknown(setting: NodeSetting, context: Context) -> Problem | None:
    facts, name, minor = context.facts, setting.name, context.minor
    assert facts
    roles = {role_of(node, facts) for node in setting.nodes}
    role: Role = "agent" if "agent" in roles else "server"
    is_known = any(name in keys for keys in facts.keys.values())
    # A server takes an agent's keys too, and Rancher gives each machine those of its role.
    takers: list[Role] = ["agent"] if role == "agent" else ["server", "agent"]
    lacks = [facts.lacks(each, name, minor) for each in takers]
    if is_known and not all(lacks):
        return None
    cause, remedy = _explained(name, takers, facts, context)
    if setting.is_from_rancher:
        outcome, is_fatal = "Rancher drops it without a warning.", False
    elif facts.name == "k3s" and role == "agent":
        outcome = "This looks like an agent's config, and a K3s agent does not start with that key."
        is_fatal = all(lacks)
    elif name.startswith(("x-", ".")):  # it only holds anchors
        return None
    else:
        outcome, is_fatal = f"{facts.title} ignores it.", False
    at = setting.field if shown_name(name) == name else setting.field.parent
    severity: Severity = "blocker" if is_fatal else "warning"
    return Problem(at, severity, f"{cause} {outcome}", remedy, topic=shown_name(name))


def _explained(
    name: str, takers: list[Role], facts: PackagedFacts, context: Context
) -> tuple[str, str]:
    """Why the key is not taken, and what to do."""
    title = facts.title
    taking = [m for m in facts.read_at if any(facts.takes(role, name, m) for role in takers)]
    if taking and taking[-1] < context.minor:
        cause = f"From {taking[-1].next_line}, {title} no longer has the key {name}."
        return cause, "Check that the cluster can do without the setting, and delete the key."
    if later := [each for each in taking if each > context.minor]:
        cause = f"{title} {context.minor} does not have the key {name}, which {later[0]} has."
        return cause, f"Delete it, unless you want it to take effect on {later[0]}."
    if name in facts.keys["server"]:
        return f"Only {title} servers have the key {name}.", "Move it to the servers' config."
    other, shown = context.catalog.packaged(_OTHER[facts.name]), shown_name(name)
    if any(name in keys for keys in other.keys.values()):
        cause = f"{name} is a key of {other.title}, which {title} does not have."
        likely = closest(name, facts.keys[takers[0]], cutoff=0.8)
        return cause, f"Did you mean {likely}? {_TAKES_EFFECT}" if likely else "Delete it."
    remedy = (
        f"Check it against `{facts.name} {takers[0]} --help`, and delete it if it is not there."
    )
    written = name.lstrip("-").replace("_", "-")
    if likely := closest(written, facts.keys[takers[0]], cutoff=0.8):
        remedy = f"Did you mean {likely}? {_TAKES_EFFECT}"
    return f"No known release of {title} has the key {shown}.", remedy


def _dropped(setting: NodeSetting) -> Problem | None:
    field, name = setting.field, setting.name
    if not setting.is_from_rancher:
        return None
    if field.key != name:
        cause, remedy = (
            "it does not take a key that ends in +",
            f"Write all the items under {name}.",
        )
    elif type(field.value) in (int, float):
        cause, remedy = "its value is a bare number", "Put the number in quotes."
    elif isinstance(field.value, dict) and field.value:
        cause, remedy = "its value is a mapping", "Write it as text, or as a list of name=value."
    else:
        return None
    message = f"Rancher drops {field.key} without a warning, because {cause}."
    return Problem(field, "warning", message, f"{remedy} {_TAKES_EFFECT}", topic="dropped")


@packaged_rule("config-value", versions="1.25 to 1.37, by key", sources=[_PARSER])
def config_value(subject: Subject, context: Context) -> Iterator[Problem]:
    """RKE2 or K3s no longer accepts a key of config.yaml, or its value.

    There is a patch where another value takes its place, as cis does for the profile cis-1.23.
    """
    for setting in context.packaged.settings_in(subject):
        for item in setting.items:
            change = _change_for(setting.name, item.text, context)
            if change and (not change.alone or _is_alone(setting, item.text, context)):
                assert context.facts
                name, field = setting.name, setting.field
                shown = f"{name}: {item.text}" if change.values else f"the key {name}"
                message = f"{context.facts.title} {context.release} {change.effect} {shown}."
                remedy, fix, topic = change.remedy, None, item.text if change.values else ""
                if new := next(
                    (e for e in change.becomes if not _change_for(name, e, context)), ""
                ):
                    remedy, summary = f"Change it to {new}.", f"Set {name} to {new}"
                    remark = Problem(
                        field,
                        "warning",
                        f"This step sets {name} to {new}. {change.what}",
                        "Do that before this step.",
                        topic=f"{topic} successor",
                        sources=change.sources,
                    )
                    remarks = [remark] if change.what else []
                    fix = Fix(summary, "restart", [item.draft().set(new)], remarks=remarks)
                elif change.what:
                    message += f" {change.what}"
                yield Problem(field, "blocker", message, remedy, fix, topic, change.sources)


def _is_alone(setting: NodeSetting, value: str, context: Context) -> bool:
    assert context.facts
    servers = servers_in(context.packaged, context.facts)
    reached = (each for each in servers if any(each is node for node in setting.nodes))
    return any(each.names_only(setting.name, value) for each in reached)


def _change_for(key: str, value: str | None, context: Context) -> KeyChange | None:
    for each in config_changes().keys:
        is_ours = each.distribution == context.distribution and each.key == key
        if (
            is_ours
            and (not each.values or value in each.values)
            and context.release in each.releases
        ):
            return each
    return None


@packaged_rule(
    "etcd-option",
    versions="1.37, which has etcd 3.7",
    sources=["https://github.com/k3s-io/k3s/blob/66a14f0e872c/pkg/daemons/executor/executor.go"],
)
def etcd_option(subject: Subject, context: Context) -> Iterator[Problem]:
    """etcd 3.7 no longer has the experimental options in etcd-arg.

    Most only lose their prefix, and are renamed. The others became feature gates of etcd or are
    gone, so they are left to you.
    """
    for argument in listed_arguments(context.packaged.settings_in(subject), ETCD_KEYS):
        options, facts = config_changes().etcd, context.facts
        assert facts
        is_embedded = context.packaged.datastore(facts.name) in ("etcd", None)
        is_new = any(each >= options.since for each in facts.etcd_in(context.release))
        if not (is_embedded and is_new and argument.flag.startswith(options.prefix)):
            continue
        message = (
            f"{facts.title} {context.release} has etcd {options.since} or later, which no longer "
            f"has {argument.flag}."
        )
        remedy = "Remove it, or set the option or feature gate that etcd's upgrade guide names."
        fix, name = None, argument.flag.removeprefix(options.prefix)
        if name in options.renamed:
            remedy, fix = renaming(argument, name)
        yield Problem(
            argument.field, "blocker", message, remedy, fix, argument.flag, options.sources
        )
