"""Findings that come from the planner itself, about the route or the input."""

from msgspec import Struct

from migrations.rke1.config import RKE_SOURCE

_METADATA = f"{RKE_SOURCE}/metadata/metadata.go"
_UPGRADES = "https://rke.docs.rancher.com/upgrades"
_RKE2 = (
    "https://github.com/rancher/rke2/tree/6ce1a8019e9d",
    "https://github.com/rancher/rke2-docs/tree/9477b7b1df1f",
)


class Notice(Struct, frozen=True):
    id: str
    title: str
    why: str
    sources: tuple[str, ...] = ()


DISAGREEMENT = Notice(
    "version-disagreement",
    "The files disagree about the running version",
    "The route starts from --from, else from what is running (nodes, cluster.rkestate), else from "
    "system_images.kubernetes, else from kubernetes_version. `rke up` checks neither for a skipped "
    "minor nor for a downgrade, so a wrong start is dangerous.",
    (_UPGRADES,),
)
UNKNOWN_VERSION = Notice(
    "unknown-version",
    "The catalog does not have the running version",
    "A patch release that is newer than the catalog is planned like the last one of its minor. Of "
    "a newer minor nothing is known. For RKE1, the images of such a version are not known, and "
    "neither is which RKE releases know it.",
    (_METADATA,),
)
UNREAD_RELEASE = Notice(
    "unread-release",
    "Only the number of this release is known",
    "Helm indexes and Git tags show that a new minor exists. Which Kubernetes versions it supports "
    "and what its upgrade requires is in its makers' notes, which a person has to read.",
)
PAST_END_OF_LIFE = Notice(
    "past-end-of-life",
    "A target is past its end of life",
    "Its makers publish no more fixes for that minor. This is judged at the catalog's date and not "
    "by the clock, so that the same files always give the same plan.",
    ("https://github.com/endoflife-date/endoflife.date",),
)
UNKNOWN_BINARY = Notice(
    "unknown-binary",
    "The RKE release in use is not known",
    "No file records which binary last ran, so it has to be stated with --from rke=VERSION.",
    (f"{RKE_SOURCE}/cluster/state.go",),
)
INFERRED_PAIRING = Notice(
    "inferred-pairing",
    "It is only inferred that this RKE release lists the version",
    "The data inside the late RKE releases was not available. Their lists were worked out from the "
    "metadata of the time, or from the Rancher release that embeds them.",
    (_METADATA,),
)
UNLISTED_PAIRING = Notice(
    "unlisted-pairing",
    "This RKE release does not list the version",
    "A release has images for many old versions, but lists one for each minor that it supports. "
    "A route only ends on an unlisted pair when --to names it.",
    (_METADATA,),
)
UNKNOWN_TO_BINARY = Notice(
    "unknown-to-binary",
    "The new RKE release does not know the running version",
    "RKE validates the previous configuration as well as the new one.",
    (f"{RKE_SOURCE}/cluster/state.go",),
)
DOCKER_VERSION = Notice(
    "docker-version",
    "RKE does not accept a host's Docker version",
    "Each RKE release has a list of Docker series for each Kubernetes minor, and stops on any "
    "other. The route prefers releases that take every host.",
    ("https://github.com/rancher-archives/rke/issues/3181", f"{RKE_SOURCE}/hosts/tunnel.go"),
)
UNREACHABLE = Notice(
    "unreachable-target",
    "The target cannot be reached",
    "The plan goes as far as it can, and says what ends it and what would have to give.",
    (_UPGRADES,),
)
END_OF_LIFE = Notice(
    "rke1-end-of-life",
    "RKE1 ends here",
    "No later Kubernetes minor exists for RKE1, and its last patch releases need a subscription.",
    (
        "https://github.com/rancher-archives/rke/issues/3886",
        "https://github.com/rancher-archives/rke/issues/3889",
    ),
)
REPEATED_KEY = Notice(
    "repeated-key",
    "A key is written twice",
    "RKE merges repeated sections and takes the last of repeated values. kubectl and a JSON "
    "Patch take only the last section, and Kustomize refuses the file.",
    (f"{RKE_SOURCE}/cluster/cluster.go",),
)
ADDON_DOWNGRADE = Notice(
    "addon-downgrade",
    "A step takes a bundled add-on back",
    "Late patch releases of a minor can carry newer add-ons than the early ones of the next.",
    ("https://github.com/rancher/kontainer-driver-metadata",),
)
UNREADABLE = Notice(
    "unreadable-file",
    "A file could not be checked",
    "A plan lists such files as not assessed. `check` also warns of each, so that a pipeline can "
    "fail on it with --fail-on warning.",
)
FORCED_MOVE = Notice(
    "forced-move",
    "Something moves that was not asked to",
    "What --to does not name moves only as far as a limit, a hazard or a support window calls for, "
    "and as late as it can. The finding names that reason.",
)
OLDER_PATCH = Notice(
    "older-patch",
    "A step does not take the newest patch release",
    "A route takes the newest patch release of a line, unless something speaks against it. The "
    "finding says what. --via NAME=VERSION overrules the choice.",
)
NOT_OFFERED = Notice(
    "not-offered",
    "Rancher may not offer the release that was asked for",
    "Rancher chooses the Kubernetes releases of the clusters that it manages. --to, --via and "
    "--avoid can put another release on the route.",
)
SKIPPED_MINOR = Notice(
    "skipped-minor",
    "An upgrade outside the plan may have skipped a minor",
    "Kubernetes does not support skipping a minor, and what the plan had for the steps between "
    "was not done. `refresh` plans those edits again.",
    ("https://kubernetes.io/releases/version-skew-policy/",),
)
PINNED_VERSION = Notice(
    "pinned-version",
    "The places that pin an install's version",
    "They move together, CRDs first. If one cannot be patched none is, and a person "
    "moves them all.",
)
AUTOMATED = Notice(
    "automated-version",
    "Automation writes the line that a step changes",
    "Flux's image automation, Fleet's image scans and Argo CD's Image Updater commit whatever "
    "their own policy selects. Unless that policy moves too, they put the old version back.",
    ("https://fluxcd.io/flux/guides/image-update/",),
)
SUSPENDED = Notice(
    "suspended-release",
    "The release that a step moves is not being reconciled",
    "While the release, its source or the controller that syncs it is suspended, the files say "
    "one version and the cluster runs another.",
)
SHARED_PIN = Notice(
    "shared-pin",
    "A version that a step moves may be another cluster's too",
    "A plan is for one cluster. A base, a Fleet bundle or an ApplicationSet can feed many, and the "
    "others may run a Kubernetes version that the new release does not support.",
)
PINNED_IMAGE = Notice(
    "pinned-image",
    "A chart's values may keep an old image running",
    "An image tag in the values outranks the chart's own. The add-on's own tags move with the "
    "chart. This is for the tag of some other image, and for values that could not be read.",
)
STALE_REFERENCE = Notice(
    "stale-reference",
    "A file still refers to what a step has converted",
    "After a step's patches, all text in the repository is searched for the paths of the fields "
    "that they moved, and for patch targets on the old API. That finds scripts, templates and "
    "tools whose way of patching is not followed.",
)
OUTSIDE_WINDOW = Notice(
    "outside-window",
    "An install is outside one of its windows",
    "A limit of the program, its chart or Rancher's catalog binds. What the makers support or test "
    "is kept to where that can be done, and otherwise left for as few minors as possible.",
)
OPEN_WINDOW = Notice(
    "open-window",
    "An install with no upper bound stays while APIs are removed",
    "That no last Kubernetes is on record does not show that the release works on every one.",
    ("https://kubernetes.io/docs/reference/using-api/deprecation-guide/",),
)
BREAKING_CHANGE = Notice(
    "breaking-change",
    "A step crosses a breaking change of an add-on",
    "Each that is on record is a note. Where a rule finds its trigger in the files, that "
    "rule has a "
    "finding of its own.",
)
REQUIRED_BEFORE = Notice(
    "required-before",
    "The add-on's makers require something before this upgrade",
    "Their upgrade guide says that it must be done. `apply` waits until it is named with "
    "--resolved.",
)
REQUIRED_AFTER = Notice(
    "required-after",
    "The add-on's makers require something after this upgrade",
    "Their upgrade guide says that it must be done. `done` waits until it is named with "
    "--resolved.",
)
MANAGED_VERSION = Notice(
    "managed-version",
    "What an add-on manages is too old for it",
    "An operator such as Rook needs a lowest version of the program that it runs. Below that it "
    "stops managing it, while its own pods still look healthy.",
)
IRREVERSIBLE = Notice(
    "irreversible-step",
    "A step cannot be undone",
    "The makers do not allow a downgrade, so the only way back is a restore.",
)
UNCONFIRMED_EDITION = Notice(
    "unconfirmed-edition",
    "A Rancher patch may be for Prime only",
    "Late patches of a line are for subscribers, and not every release is labelled. One that "
    "follows a Prime patch needs --subscription, and is then planned with this warning.",
)
ETCD_STOP = Notice(
    "etcd-stop",
    "An RKE2 release brings a new minor of etcd",
    "etcd may only leave a minor from a late patch, so the route stops at a release that has one. "
    "If only the cluster's minor is known, a person has to confirm that it has made that stop.",
)
RETIRED = Notice(
    "retired-addon",
    "An add-on is no longer kept up",
    "It gets no more fixes, and is tested on no newer Kubernetes.",
)
CHART_KUBE_VERSION = Notice(
    "chart-kube-version",
    "A local chart's kubeVersion rules the version out",
    "helm refuses to install or upgrade such a chart. The route does not go round this, since the "
    "chart is yours to change.",
)
CHART_NO_API = Notice(
    "chart-no-api-version",
    "A local chart renders an object without an apiVersion",
    "A helper that picks the apiVersion by the Kubernetes version often has no answer for versions "
    "later than its own day. helm cannot install or upgrade such a release.",
    ("https://github.com/kubernetes/autoscaler/issues/5499",),
)
DRIFT = Notice(
    "live-drift",
    "The cluster and the repository differ in what is installed",
    "With --live, an add-on that runs and is in no file is planned too, without patches. One that "
    "is in the files and was not seen running is planned as the files have it.",
)
UNREAD_LIVE = Notice(
    "live-unread",
    "Part of the cluster could not be read",
    "A plan lists what --live did not get as not assessed. `check` also warns of it.",
)
RKE2_RELEASE = Notice(
    "rke2-release",
    "What the new cluster asks of Rancher",
    "Each Rancher manages a window of RKE2 minors, and none after 2.11 installs beside RKE1. So "
    "with a Rancher, `exit` takes the newest minor that it manages, unless --to names another.",
    (
        "https://github.com/rancher/kontainer-driver-metadata",
        "https://github.com/rancher/rancher/blob/v2.12.0/chart/scripts/pre-upgrade-hook.sh",
    ),
)
RKE2_END_OF_LIFE = Notice(
    "rke2-end-of-life",
    "The new cluster starts on a minor that gets no more fixes",
    "With no Rancher, `exit` takes a minor that is supported at the catalog's date. A Rancher that "
    "still has an RKE1 cluster manages only older ones, so the upgrade has to follow the move.",
    ("https://endoflife.date/kubernetes",),
)
RKE2_LEFT = Notice(
    "rke2-left-to-a-person",
    "A key of cluster.yml is not carried over",
    "RKE2 has nothing like it, or the right value takes a decision. The plan's `keys` account for "
    "every other key too.",
    _RKE2,
)
RKE2_DIFFERS = Notice(
    "rke2-differs",
    "The new cluster needs something that the old one did not",
    "The key is translated, and RKE2 still behaves differently or needs more than its files.",
    _RKE2,
)
RKE2_PLACEHOLDERS = Notice(
    "rke2-placeholders",
    "The new cluster's files have placeholders",
    "Secrets are left out so that the files can be reviewed and committed. RKE2 would take a "
    "placeholder for the join token as it stands. --with-secrets writes the real values.",
)
RKE2_UNPROVEN = Notice(
    "rke2-unproven",
    "The translation has not run on a cluster",
    "Its makers publish no table from RKE1's keys to RKE2's. Each side is read from the sources, "
    "and chart values from the newest charts only.",
    _RKE2,
)
RKE2_SHARED_FILES = Notice(
    "rke2-shared-files",
    "Both clusters may read the files that a step edits",
    "The old cluster has neither RKE2's node role nor every newer API. Where a controller syncs "
    "the repository, a commit would reach it at once, so the step waits for a person.",
)

NOTICES = {value.id: value for value in list(globals().values()) if isinstance(value, Notice)}
