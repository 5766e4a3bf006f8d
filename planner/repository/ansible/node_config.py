"""What a role's variable puts into a node's config.yaml."""

from compat.ansible_roles import RoleSetting
from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced, fixed, gathered
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError, load
from planner.repository.ansible.flags import as_config
from planner.repository.templates import is_template, salvaged
from planner.repository.tool_files import SourceOf, documents_in

_TEMPLATE = "This text is a template, so change it by hand."
_LINES = "These are lines of text for config.yaml, so change them by hand."


def config_from(setting: RoleSetting, value: Traced, source_of: SourceOf) -> Traced:
    """A mapping, which is open where a template or a vault may add to it."""
    unknown = replace(gathered(value.at, {}), is_open=True)
    if setting.form == "key":
        is_unread = value.parts is None and value.is_computed
        is_unset = value.plain in ("", False)
        return (
            unknown if is_unread else gathered(value.at, {setting.key: None if is_unset else value})
        )
    if value.value == COMPUTED:
        return unknown
    if setting.form == "flags":
        return as_config(value)
    found = value
    if setting.form == "lines":
        found = _of_lines(value)
    elif setting.form == "yaml" and value.parts is None:
        found = _of_text(value, source_of)
    return found if isinstance(found.parts, dict) else unknown


def _of_text(text: Traced, source_of: SourceOf) -> Traced:
    has_logic = "{%" in text.text or "{#" in text.text
    documents = None if has_logic else documents_in(text, source_of)
    if documents is not None:
        return next(iter(documents), gathered(text.at, {}))
    return _salvaged(text.text, text, _TEMPLATE) if is_template(text.text) else text


def _of_lines(lines: Traced) -> Traced:
    if lines.parts is None:
        return lines
    text = "\n".join(each.text for each in lines.items)
    try:
        written: Json = next(iter(load(text)), None) or {}
        own = fixed(written, lines.at, _LINES)
    except ParseError:
        own = _salvaged(text, lines, _LINES)
    mappings = {k: replace(e, entry=None) for item in lines.items for k, e in item.entries.items()}
    is_open = own.is_open or not isinstance(own.parts, dict)
    return replace(gathered(lines.at, {**own.entries, **mappings}), is_open=is_open)


def _salvaged(text: str, written: Traced, obstacle: str) -> Traced:
    values = salvaged("config.yaml", text).values
    return replace(fixed(values[0] if values else None, written.at, obstacle), is_open=True)


def appending(config: Traced, earlier: set[str]) -> Traced:
    """With `key+` for each list that adds to an earlier one, as config.yaml would spell that."""
    parts = {
        f"{key}+" if key in earlier and isinstance(each.parts, list) else key: each
        for key, each in config.entries.items()
    }
    return replace(config, parts=parts)
