"""The HTML report, read as a browser would read it."""

from html.parser import HTMLParser

from planner.output.html.report import render_html
from upgrade_plan.previews import previews_of

_BREAKS = ("tr", "p", "li", "h1", "h2", "h3", "h4", "dd")


class Report(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.tags, self.attributes = html, set(), []
        self.diffs = {}
        """By file: its lines, each with its sign."""
        self._sections, self._section, self._cells = {}, "head", None
        self.feed(html)

    def __getitem__(self, id):
        """The text of the header, a section or a step, with a line for each row or paragraph."""
        lines = (" ".join(line.split()) for line in self._sections.get(id, "").split("\0"))
        return "\n".join(filter(None, lines))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        if tag in ("header", "section", "article"):
            self._section = dict(attributes).get("id", tag)
        if tag == "figure":
            self._cells = [""]
        elif tag == "td" and self._cells:
            self._cells.append("")
        if tag in ("td", "th", "dd"):
            self._add(" ")

    def handle_endtag(self, tag):
        if tag == "figure":
            caption, *cells = self._cells
            signs, texts = cells[2::4], (each.rstrip("\n") for each in cells[3::4])
            lines = [(sign or " ") + text for sign, text in zip(signs, texts, strict=True)]
            self.diffs.setdefault(caption.split()[0], []).extend(lines)
            self._cells = None
        if tag in _BREAKS:
            self._add("\0")

    def handle_data(self, data):
        self._add(data)
        if self._cells:
            self._cells[-1] += data

    def _add(self, text):
        self._sections[self._section] = self._sections.get(self._section, "") + text


def report(plan, root, **options):
    return Report(render_html(plan, root, previews_of(plan, root), **options))
