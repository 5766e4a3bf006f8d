"""The value of an HCL file, and the lines on which its parts stand."""

from migrations.documents.hcl.parse import body_of
from migrations.documents.values import Json, KeyPath
from migrations.documents.yaml.parse import line_at


class HclOutline:
    def __init__(self, text: str) -> None:
        self.text, self.root = text, body_of(text)
        self.value: Json = self.root.value

    def line(self, path: KeyPath) -> int:
        return line_at(self.text, self.root.nearest(path)[0].entry_start)

    def line_in(self, path: KeyPath, inner_line: int) -> int:
        start = self.root.nearest(path)[0].start
        return line_at(self.text, start) + (inner_line if self.text.startswith("<<", start) else 0)
