"""A place that says which release of RKE2 or K3s to install."""

import re
from typing import Literal

from msgspec import Struct

from compat.images import tag_of
from compat.versions import Version, maybe_version, version
from migrations.chart_pin import Caveat
from migrations.spots import Spot

_RELEASE = re.compile(r"v?(\d+\.\d+\.\d+)[+-](k3s\d+|rke2r\d+)")
_CHANNEL = re.compile(r"(.*/channels/)([^/]+)/?")


class ReleasePin(Struct, frozen=True):
    at: Spot
    """Where the text is written, which may be an overlay's patch or a variable's definition."""
    form: Literal["version", "channel", "image"]
    text: str
    """As the cluster gets it before any step."""
    source: str
    """Which field of which object it is, in words."""
    decides: bool = True
    """False where another field of the same object outranks it."""
    around: tuple[str, str] | None = None
    """For a variable: the text before and after it."""
    obstacles: tuple[Caveat, ...] = ()
    warnings: tuple[Caveat, ...] = ()

    @property
    def is_partly_variable(self) -> bool:
        return any(self.around or ())

    @property
    def channel(self) -> str | None:
        match = _CHANNEL.fullmatch(self.text) if self.form == "channel" else None
        return match[2] if match else None

    @property
    def version(self) -> Version | None:
        """Only a minor for a minor's channel, and None for one that floats."""
        if self.form == "channel":
            return maybe_version(self.channel or "")
        match = _RELEASE.fullmatch(tag_of(self.text) if self.form == "image" else self.text)
        return version(f"v{match[1]}+{match[2]}") if match else None

    def text_for(self, release: Version) -> str | None:
        """What to write at `at`, in the spelling that is there. None if that cannot be derived."""
        if self.version is None or "@" in self.text:
            return None
        if self.form == "channel":
            whole = _CHANNEL.sub(rf"\g<1>v{release.line}", self.text)
        else:
            whole = _RELEASE.sub(lambda old: _spelled_like(old[0], release), self.text)
        before, after = self.around or ("", "")
        fits = whole.startswith(before) and whole.endswith(after)
        return whole[len(before) : len(whole) - len(after)] if fits else None


def _spelled_like(old: str, release: Version) -> str:
    """The controller takes - for +, which an image's tag cannot hold."""
    return release.text if "+" in old else release.text.replace("+", "-")
