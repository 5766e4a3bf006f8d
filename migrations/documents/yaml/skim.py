"""Values and line numbers without a full parse. This is the only way into the `fast` package."""

from migrations.documents.yaml.fast.lines import line_of
from migrations.documents.yaml.fast.skim import from_json, skim, skim_as_json

__all__ = ["from_json", "line_of", "skim", "skim_as_json"]
