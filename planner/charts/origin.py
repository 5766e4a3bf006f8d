"""Whether the files say enough of where a chart comes from for it to be fetched."""

import re

from migrations.addresses import REDACTED
from migrations.chart_pin import ChartSource
from migrations.wording import is_placeholder
from planner.charts.chart_version import PASS_A_COPY, ChartUnavailableError

_GIT = re.compile(r"^(?:git[+:@]|ssh://)|\.git(?:/|$)|://.*//|^[^:]*//")
_ADDRESS = re.compile(r"(?:https?|oci)://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/[!-~]*)?")
_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)


def why_not_fetchable(source: ChartSource) -> ChartUnavailableError | None:
    chart, address = f"The chart {source.name}", source.repository
    scheme, is_url, _ = address.partition("://")
    remedy = PASS_A_COPY
    if source.directory is not None:
        reason = f"{chart} is in {source.directory}, and not in a chart repository."
    elif not source.name:
        reason = "The files do not say which chart this is."
        remedy = "Check this release by hand."
    elif is_placeholder(f"{address} {source.name}") or "%{" in address:
        reason = f"{chart} has a variable in its name or address, so it cannot be downloaded."
    elif not address:
        reason = f"{chart} has no chart repository in the files. It may come from Git."
    elif _GIT.search(address):
        reason = f"{chart} comes from the Git repository {address}, which --fetch does not clone."
    elif " " in address and not is_url:
        reason = f"{chart} comes from {address}, and has no single address in the files."
    elif not is_url:
        reason = f"{chart} comes from a repository named {address}, which the files do not define."
        remedy = (
            "Add the file that defines this repository to the paths, or pass a copy of the chart "
            "with --charts DIR."
        )
    elif scheme == "file":
        reason = f"{chart} comes from {address}, where it was not found."
    elif scheme not in ("http", "https", "oci"):
        reason = f"{chart} comes from {address}, which needs a helm plugin. --fetch runs none."
    elif REDACTED in address:
        reason = f"{chart} comes from an address with a token in its path, which is not used."
    elif not (_ADDRESS.fullmatch(address) and _NAME.fullmatch(source.name)):
        reason = f"{chart} cannot be downloaded, because its name or its address is not valid."
    else:
        return None
    return ChartUnavailableError(reason, remedy)
