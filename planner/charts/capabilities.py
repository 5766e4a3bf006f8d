"""Make `.Capabilities` tell a chart what one version of Kubernetes really has.

helm advertises the APIs that its own client knows, whatever --kube-version says, and nothing takes
one off that list. So a chart's questions are reworded to ask for names that only we advertise.
"""

import re
from collections.abc import Iterable

from compat.catalog import Catalog
from compat.graph import UNKNOWN
from compat.versions import Version

_OURS = "served/"
_ASKS_FOR_API = re.compile(rb'(APIVersions\.Has\s+["`])(([\w.-]+)/[\w./-]+["`])')
_API = re.compile(r"(?<![\w./-])((?:[a-z0-9-]{1,63}\.){1,8}[a-z]+)/v\d[a-z\d]*(?:/[A-Z]\w+)?\b")


def with_true_answers(template: bytes, catalog: Catalog) -> bytes:
    def reworded(asked: re.Match[bytes]) -> bytes:
        is_built_in = asked[3].decode() in catalog.built_in_groups
        return asked[1] + _OURS.encode() * is_built_in + asked[2]

    return _ASKS_FOR_API.sub(reworded, template)


def custom_apis(template: str, catalog: Catalog) -> set[str]:
    """The APIs of CRDs that a template names. Whoever turns on a ServiceMonitor has its CRD.

    Charts ask for OpenShift's groups to learn what they run on, so those are left out.
    """
    return {
        found[0]
        for found in (_API.finditer(template) if "/v" in template else ())
        if found[1] not in catalog.built_in_groups and not found[1].endswith("openshift.io")
    }


def capability_flags(
    catalog: Catalog, kubernetes: Version, custom: Iterable[str] = ()
) -> list[str]:
    """For a chart that went through `with_true_answers`. An unknown version is the newest."""
    is_known = kubernetes != UNKNOWN
    keys = [
        key
        for key, api in catalog.apis.items()
        if (api.is_served(kubernetes.line) if is_known else api.removed is None)
    ]
    served = {name for key in keys for name in (key.partition(" ")[0], key.replace(" ", "/"))}
    names = sorted({*served, *(_OURS + name for name in served), *custom})
    flags = [f"--api-versions={','.join(names)}"]
    if is_known:
        patch = 99 if kubernetes.is_line else kubernetes.core.patch
        flags.append(f"--kube-version={kubernetes.line}.{patch}")
    return flags
