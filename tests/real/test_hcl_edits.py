"""OpenTofu parses what the editor writes, and has nothing to format in it."""

import random
import subprocess

from migrations.documents.editor import Edit, edit
from tests.hcl_texts import random_file, random_operation
from tests.real.server import TOFU, install

FILES = 600


def formatted(directory, texts):
    directory.mkdir()
    for number, text in enumerate(texts):
        (directory / f"{number}.tf").write_text(text)
    subprocess.run([install(TOFU) / "tofu", "fmt", directory], check=True, capture_output=True)
    return [(directory / f"{number}.tf").read_text() for number in range(len(texts))]


def test_random_edits_parse_and_keep_a_formatted_file_formatted(tmp_path):
    dice = random.Random(19)
    rough = [random_file(dice) for _ in range(FILES)]
    tidy = formatted(tmp_path / "before", rough)

    def edited(texts):
        return [edit(e, [Edit(0, [random_operation(dice, e)])], "hcl") for e in texts]

    formatted(tmp_path / "rough", edited(rough))  # which fails on a file that does not parse
    results = edited(tidy)
    for result, wanted in zip(results, formatted(tmp_path / "after", results), strict=True):
        assert result == wanted
    assert sum(old != new for old, new in zip(tidy, results, strict=True)) > 0.9 * FILES
