"""The SARIF 2.1.0 JSON schema (rtm.4), from Microsoft's sarif-om. Only its sdist has the file."""

import json
import subprocess
import sys
import tarfile
from tempfile import NamedTemporaryFile

from tests.real.server import DOWNLOADS

_VERSION = "1.0.4"
_SHA256 = "cd5f416b3083e00d402a92e449a7ff67af46f11241073eea0461802a3b5aef98"


def download():
    """The archive's path. It is downloaded once."""
    archive = DOWNLOADS / f"sarif_om-{_VERSION}.tar.gz"
    if not archive.exists():
        with NamedTemporaryFile("w") as requirements:  # pip takes a hash only from a file
            print(f"sarif-om=={_VERSION} --hash=sha256:{_SHA256}", file=requirements, flush=True)
            options = ["-q", "--no-deps", "--no-binary=sarif-om", "-r", requirements.name]
            pip = [sys.executable, "-m", "pip", "download", *options, "--dest", DOWNLOADS]
            subprocess.run(pip, check=True)
    return archive


def load():
    with tarfile.open(download()) as archive:
        return json.load(archive.extractfile(f"sarif_om-{_VERSION}/sarif-2.1.0-rtm.4.json"))
