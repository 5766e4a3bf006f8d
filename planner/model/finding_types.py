"""Findings that come from the planner itself, about the route or the input."""

from msgspec import Struct

from migrations.rke1.config import RKE_SOURCE

_METADATA = f"{RKE_SOURCE}/metadata/metadata.go"
_ISSUES = "https://github.com/rancher-archives/rke/issues"
_UPGRADES = "https://rke.docs.rancher.com/upgrades"
_CRD_VERSIONS = (
    "https://kubernetes.io/docs/tasks/extend-kubernetes/custom-resources/"
    "custom-resource-definition-versioning/"
)
_HELM_DELETES = "https://github.com/helm/helm/blob/e9b85e4de16a/pkg/kube/client.go"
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
    "The current version is read from the first of: --from, the nodes or cluster.rkestate, "
    "system_images.kubernetes, kubernetes_version. `rke up` does not refuse a skipped minor "
    "version or a downgrade, so starting from the wrong version is dangerous.",
    (_UPGRADES,),
)
UNKNOWN_VERSION = Notice(
    "unknown-version",
    "The running version is not in the catalog",
    "A patch release newer than the catalog is planned like the last known patch of its minor "
    "version. Nothing is known about a newer minor version. For RKE1, the version's images and the "
    "RKE releases that support it are also unknown.",
    (_METADATA,),
)
MENTIONED_VERSION = Notice(
    "mentioned-version",
    "The RKE2 or K3s release is set in a file that cannot be patched",
    "Where no file that upgrade-plan understands sets the version, it looks for a release such as "
    "v1.31.4+k3s1 in scripts, Taskfiles and the like. It plans from that if all agree.",
)
UNREAD_RELEASE = Notice(
    "unread-release",
    "Only the version number of this release is known",
    "A Helm index or Git tag shows that this release exists. Read its release notes for the "
    "Kubernetes versions that it supports and for any required upgrade steps.",
)
PAST_END_OF_LIFE = Notice(
    "past-end-of-life",
    "A target version is past its end of life",
    "This minor version gets no more fixes. End of life is compared with the catalog's date, not "
    "today's, so that the same files always give the same plan.",
    ("https://github.com/endoflife-date/endoflife.date",),
)
UNKNOWN_BINARY = Notice(
    "unknown-binary",
    "The RKE release in use is not known",
    "No file records which RKE binary was last used. Pass it as --from rke=VERSION.",
    (f"{RKE_SOURCE}/cluster/state.go",),
)
INFERRED_PAIRING = Notice(
    "inferred-pairing",
    "This RKE release probably supports the Kubernetes version",
    "The version lists built into late RKE releases were not available. They were inferred from "
    "Rancher's metadata of the same date, or from the Rancher release that embeds that RKE.",
    (_METADATA,),
)
UNLISTED_PAIRING = Notice(
    "unlisted-pairing",
    "This RKE release does not list the Kubernetes version",
    "An RKE release has images for many old Kubernetes versions, but lists only one for each minor "
    "version that it supports. A route ends on an unlisted version only if --to asks for it.",
    (_METADATA,),
)
UNKNOWN_TO_BINARY = Notice(
    "unknown-to-binary",
    "The new RKE release does not know the running Kubernetes version",
    "RKE validates the previous configuration as well as the new one.",
    (f"{RKE_SOURCE}/cluster/state.go",),
)
DOCKER_VERSION = Notice(
    "docker-version",
    "RKE does not accept a host's Docker version",
    "Each RKE release accepts certain Docker versions for each Kubernetes minor version, and fails "
    "on any other. The route prefers RKE releases that accept the Docker on every host.",
    (f"{_ISSUES}/3181", f"{RKE_SOURCE}/hosts/tunnel.go"),
)
UNREACHABLE = Notice(
    "unreachable-target",
    "The target cannot be reached",
    "The plan has the steps that are possible. The finding names the limit and what to change.",
    (_UPGRADES,),
)
HELD_BACK = Notice(
    "held-back",
    "Another cluster keeps Rancher or a shared pin from moving",
    "Rancher and a version that several clusters take from one line move once for all. The finding "
    "names the cluster that cannot follow, and its limit.",
    (_UPGRADES,),
)
NOT_PLANNED = Notice(
    "cluster-not-planned",
    "One of the clusters could not be planned or checked",
    "The finding says what is missing. The other clusters are planned without it, and nothing that "
    "they share with it is patched unless that works on every version.",
)
END_OF_LIFE = Notice(
    "rke1-end-of-life",
    "RKE1 has no later Kubernetes version",
    "RKE1 gets no new Kubernetes minor versions, and its last patch releases need a subscription.",
    (f"{_ISSUES}/3886", f"{_ISSUES}/3889"),
)
REPEATED_KEY = Notice(
    "repeated-key",
    "A YAML key appears twice",
    "RKE merges duplicate sections and uses the last duplicate value. kubectl and JSON Patch use "
    "only the last section, and Kustomize rejects the file.",
    (f"{RKE_SOURCE}/cluster/cluster.go",),
)
ADDON_DOWNGRADE = Notice(
    "addon-downgrade",
    "A step downgrades a bundled add-on",
    "A late patch of one Kubernetes minor can bundle newer add-ons than an early patch of the "
    "next.",
    ("https://github.com/rancher/kontainer-driver-metadata",),
)
UNREADABLE = Notice(
    "unreadable-file",
    "A file could not be checked",
    "A plan lists such files under Not assessed. `check` also reports each one as a warning, so "
    "that CI can fail on it with --fail-on warning.",
)
FORCED_MOVE = Notice(
    "forced-move",
    "A component that you did not name has to be upgraded too",
    "A component that --to does not name is upgraded only if a version limit, a known bug or its "
    "supported versions require it, and as late as possible. The finding gives the reason.",
)
OLDER_PATCH = Notice(
    "older-patch",
    "A step does not use the newest patch release",
    "A route uses the newest patch release of each minor version unless there is a reason not to. "
    "The finding gives the reason. To choose the release yourself, pass --via NAME=VERSION.",
)
NOT_OFFERED = Notice(
    "not-offered",
    "Rancher may not offer the requested release",
    "Rancher decides which Kubernetes releases its clusters can run. --to, --via and --avoid can "
    "put a release on the route that Rancher does not offer.",
)
SKIPPED_MINOR = Notice(
    "skipped-minor",
    "An upgrade outside the plan may have skipped a minor version",
    "Kubernetes does not support skipping a minor version, and the edits of the skipped steps were "
    "not made. Run `refresh` to plan those edits again.",
    ("https://kubernetes.io/releases/version-skew-policy/",),
)
SKIPPED_STOP = Notice(
    "skipped-stop",
    "A branch skips a version that the upgrade has to go through",
    "Kubernetes, Rancher and some add-ons and charts cannot be upgraded from any version to any "
    "other. `check --base` names the versions in between. Merge and roll out each on its own.",
)
DOWNGRADE = Notice(
    "downgrade",
    "A branch pins an older version than its base",
    "The older version may not read what the newer one has stored. If the newer version was never "
    "rolled out, say what runs with --from.",
)
NOT_JUDGED = Notice(
    "change-not-judged",
    "A branch changes a version that could not be judged",
    "The version is newer than the catalog, or the pin does not name one version. Nothing was "
    "found because little could be checked. To make this fail CI, pass --fail-on warning.",
)
PINNED_VERSION = Notice(
    "pinned-version",
    "An add-on's version is pinned in your files",
    "All pins of an add-on are patched together, CRDs first. If one pin cannot be patched, none "
    "is, and you have to change them all by hand.",
)
AUTOMATED = Notice(
    "automated-version",
    "Image automation overwrites a line that a step changes",
    "Flux image automation, Fleet image scans and Argo CD Image Updater commit the version that "
    "their policy selects. Update that policy too, or they will put the old version back.",
    ("https://fluxcd.io/flux/guides/image-update/",),
)
SUSPENDED = Notice(
    "suspended-release",
    "A step upgrades a release whose sync is suspended",
    "While the release, its source or its controller is suspended, the cluster keeps running the "
    "old version, whatever the files say.",
)
SHARED_PIN = Notice(
    "shared-pin",
    "A step changes a version that other clusters may share",
    "A plan covers one cluster, but a Kustomize base, a Fleet bundle or an ApplicationSet can "
    "deploy to many. The others may run a Kubernetes version that the new release does not "
    "support.",
)
PINNED_IMAGE = Notice(
    "pinned-image",
    "A chart's values may keep an old image running",
    "An image tag in the values overrides the chart's default. The plan updates the add-on's own "
    "tags with the chart. It reports the tags of other images, and values that it could not read.",
)
STALE_REFERENCE = Notice(
    "stale-reference",
    "A file still refers to a field or API that a step converts",
    "After a step's patches, the whole repository is searched for the old field paths and for "
    "patch targets on the old API. This finds scripts, templates and tools that upgrade-plan "
    "cannot patch.",
)
OUTSIDE_WINDOW = Notice(
    "outside-window",
    "An add-on or Rancher runs outside its supported versions",
    "The route never crosses a hard limit of the program, its chart or Rancher's catalog. It "
    "leaves the versions that upstream supports or tests only if it must, and for as few minors as "
    "possible.",
)
OPEN_WINDOW = Notice(
    "open-window",
    "An add-on may use APIs that a step removes",
    "The newest Kubernetes that this release supports is not known, so the release may break.",
    ("https://kubernetes.io/docs/reference/using-api/deprecation-guide/",),
)
BREAKING_CHANGE = Notice(
    "breaking-change",
    "An add-on upgrade includes a breaking change",
    "Each known breaking change is reported as a note. If a rule finds that the change affects "
    "your files, that rule reports a separate finding.",
)
IDLE_VALUES = Notice(
    "idle-values",
    "A HelmChartConfig or an entry of chartValues matches no chart",
    "Values only reach the HelmChart with the same name and namespace, and nothing reports it when "
    "there is none.",
    ("https://docs.k3s.io/add-ons/helm",),
)
BUNDLED_IMAGE = Notice(
    "bundled-image",
    "Values pin the image of an add-on that RKE2 or K3s bundles",
    "The chart moves with the release, and the image stays. The plan's states show the version "
    "that the release bundles.",
    ("https://docs.k3s.io/add-ons/helm",),
)
REQUIRED_BEFORE = Notice(
    "required-before",
    "An add-on needs a manual task before this upgrade",
    "The add-on's upgrade guide requires this task. Do it, then run `apply` with --resolved ID.",
)
REQUIRED_AFTER = Notice(
    "required-after",
    "An add-on needs a manual task after this upgrade",
    "The add-on's upgrade guide requires this task. Do it, then run `done` with --resolved ID.",
)
MANAGED_VERSION = Notice(
    "managed-version",
    "An operator no longer supports the version that it manages",
    "An operator such as Rook needs a minimum version of the software that it runs, such as Ceph. "
    "The operator stops managing an older version, although its own pods still look healthy.",
)
IRREVERSIBLE = Notice(
    "irreversible-step",
    "A step cannot be undone",
    "Upstream does not support a downgrade. To roll back, you have to restore a backup.",
)
UNCONFIRMED_EDITION = Notice(
    "unconfirmed-edition",
    "A Rancher patch release may need Rancher Prime",
    "Late patch releases are for subscribers only, and not all are labelled as such. A release "
    "that follows a Prime-only patch needs --subscription, and is then planned with this warning.",
)
ETCD_STOP = Notice(
    "etcd-stop",
    "An RKE2 or K3s release upgrades etcd to a new minor version",
    "etcd can move to a new minor version only from a late patch, so the route stops at a release "
    "that has one. If the cluster's patch release is not known, confirm by hand that it has one.",
)
EARLIER_BUILD = Notice(
    "earlier-build",
    "K3s's upgrade image may refuse this release",
    "The image does not replace a binary with one that was built in an earlier month, even of a "
    "higher minor. The route avoids such a move, and this is reported where the dates do not tell.",
)
RETIRED = Notice(
    "retired-addon",
    "An add-on is no longer maintained",
    "The add-on gets no more fixes, and is not tested on newer Kubernetes versions.",
)
CONTAINERD_TEMPLATE = Notice(
    "containerd-template",
    "A containerd template does not follow the release",
    "RKE2 and K3s write containerd's config from config.toml.tmpl if that exists, and with "
    "containerd 2 from config-v3.toml.tmpl before it. A copy of the rendered file keeps the paths "
    "and settings of the release that it was copied from.",
    (
        "https://docs.rke2.io/advanced",
        "https://github.com/k3s-io/k3s/issues/7999",
        "https://github.com/k3s-io/k3s/pull/11626",
        "https://github.com/containerd/containerd/blob/18654db80ab8/docs/containerd-2.0.md",
    ),
)
CHART_KUBE_VERSION = Notice(
    "chart-kube-version",
    "A local chart's kubeVersion excludes the Kubernetes version",
    "Helm refuses to install or upgrade the chart. Edit kubeVersion in the chart's Chart.yaml.",
)
CHART_NO_API = Notice(
    "chart-no-api-version",
    "A local chart renders an object without an apiVersion",
    "A helper that picks the apiVersion by Kubernetes version often returns nothing for versions "
    "newer than the chart. Helm cannot install or upgrade such a release.",
    ("https://github.com/kubernetes/autoscaler/issues/5499",),
)
CHART_IGNORES_VALUE = Notice(
    "chart-ignores-value",
    "The new chart no longer reads one of your values",
    "Helm says nothing about a value that no template reads, so the setting is lost. Both versions "
    "of the chart were rendered with the value, without it, and with another in its place.",
)
CHART_REFUSES_VALUE = Notice(
    "chart-refuses-value",
    "The new chart refuses one of your values",
    "The chart's schema or one of its templates fails on the value, so the upgrade fails. Helm "
    "stops at the first such value, and all of them are reported here.",
)
CHART_FAILS = Notice(
    "chart-does-not-render",
    "The new chart does not render with your values",
    "It fails whichever of your values are left out, which usually means that it needs a new one. "
    "Helm's own message is not shown, since it can quote a secret.",
)
CHART_API = Notice(
    "chart-removed-api",
    "A chart renders an API that the Kubernetes version does not serve",
    "Helm cannot install or upgrade such a release. Where a later version of the chart is at hand "
    "and does without the API, the plan moves to the lowest such version first.",
    ("https://helm.sh/docs/topics/kubernetes_apis/",),
)
CHART_IMMUTABLE = Notice(
    "chart-immutable-field",
    "The new chart changes a field that cannot be updated",
    "The API server refuses the change, so the upgrade fails part of the way through. Both "
    "versions of the chart were rendered with your values, and their objects compared.",
)
CHART_LOSES_DATA = Notice(
    "chart-loses-data",
    "The new chart renames or drops an object that holds data",
    "An object that leaves a release is deleted, unless it is marked to be kept. A claim with a "
    "new name gets an empty volume, and so do the pods of a StatefulSet with a new name.",
    (_HELM_DELETES,),
)
CHART_RENAMES = Notice(
    "chart-replaces-workload",
    "The new chart renames or drops a workload",
    "The old workload is deleted without waiting for a new one, and anything that names it breaks.",
    (_HELM_DELETES,),
)
CHART_DROPS_CRD = Notice(
    "chart-drops-crd",
    "The new chart no longer has a CRD",
    "Helm deletes a CRD that leaves a chart's templates, even if it moves to the crds directory. "
    "Kubernetes then deletes every object of that kind.",
    (_HELM_DELETES,),
)
CHART_STALE_CRD = Notice(
    "chart-crds-not-upgraded",
    "The new chart changes CRDs that Helm does not upgrade",
    "Helm applies a chart's crds directory only when it first installs the chart. The new version "
    "then runs against the old CRDs, which lack its new fields and kinds.",
    ("https://helm.sh/docs/chart_best_practices/custom_resource_definitions/",),
)
CHART_STORED_VERSION = Notice(
    "chart-stored-version",
    "The new chart removes an API version in which objects may be stored",
    "A CRD's status.storedVersions lists each version that it has ever stored objects in. The API "
    "server refuses a CRD that lacks one of them, even if there is no such object.",
    (_CRD_VERSIONS,),
)
CHART_CRD_STOP = Notice(
    "chart-crd-stop",
    "The route stops at a version of a chart that has both versions of an API",
    "Only there can your custom resources, and the stored objects, move to the new API version.",
    (_CRD_VERSIONS,),
)
CHART_RESOURCE_API = Notice(
    "chart-resource-api",
    "A custom resource is on an API version that the new chart does not serve",
    "The API server rejects it. It is converted ahead of the upgrade if the old chart serves the "
    "new version too, and the two schemas show that a new apiVersion is enough.",
    (_CRD_VERSIONS,),
)
CHART_RESOURCE_FIELD = Notice(
    "chart-resource-field",
    "A custom resource does not fit the new chart's CRD",
    "The object is checked against each difference between the old schema and the new one.",
)
CHART_CLOSED_REGISTRY = Notice(
    "chart-closed-registry",
    "A chart pulls an image from a registry that has closed",
    "A pod keeps running, but may fail to start on a node that does not have the image yet.",
)
CHART_UNCOMPARED = Notice(
    "chart-not-compared",
    "A chart is upgraded without a look at your values",
    "Comparing two versions of a chart needs both of them, from --fetch or --charts, and helm.",
)
CHART_NAMESAKE = Notice(
    "chart-may-be-addon",
    "A chart may install an add-on that has upgrade rules",
    "The chart has the name of a known add-on's chart, but the files do not show which release it "
    "installs. So the add-on's required stops and known bugs were not applied.",
)
CHART_RANGE = Notice(
    "chart-range",
    "A step replaces a version range with one version",
    "With a range, the deployer installs the newest version that the range admits. That is taken "
    "to be the one that runs. A step pins exactly the version that was compared.",
)
DRIFT = Notice(
    "live-drift",
    "The cluster and the repository have different add-ons",
    "With --live, an add-on that runs but is in no file is planned without patches. An add-on that "
    "is in the files but was not seen running is planned at the version in the files.",
)
UNREAD_LIVE = Notice(
    "live-unread",
    "Part of the cluster could not be read",
    "A plan lists what --live could not read under Not assessed. `check` also reports a warning.",
)
RKE2_RELEASE = Notice(
    "rke2-release",
    "Rancher limits the RKE2 version of the new cluster",
    "Each Rancher release manages a range of RKE2 versions, and Rancher after 2.11 cannot be "
    "installed while RKE1 clusters exist. By default, `exit` picks the newest that Rancher "
    "manages.",
    (
        "https://github.com/rancher/kontainer-driver-metadata",
        "https://github.com/rancher/rancher/blob/v2.12.0/chart/scripts/pre-upgrade-hook.sh",
    ),
)
RKE2_END_OF_LIFE = Notice(
    "rke2-end-of-life",
    "The new cluster starts on a minor version that gets no more fixes",
    "Without Rancher, `exit` picks a version that is supported at the catalog's date. A Rancher "
    "with RKE1 clusters manages only older versions, so upgrade the new cluster after the move.",
    ("https://endoflife.date/kubernetes",),
)
RKE2_LEFT = Notice(
    "rke2-left-to-a-person",
    "A cluster.yml key has to be migrated by hand",
    "RKE2 has no equivalent, or you have to choose the value. The runbook, and `keys` in the JSON "
    "output, show what happened to every key.",
    _RKE2,
)
RKE2_DIFFERS = Notice(
    "rke2-differs",
    "A setting works differently in RKE2",
    "The key is translated, but RKE2 behaves differently or needs more than its config files.",
    _RKE2,
)
RKE2_PLACEHOLDERS = Notice(
    "rke2-placeholders",
    "The new cluster's files have placeholders",
    "Secrets are left out so that you can review and commit the files. Replace every placeholder, "
    "or RKE2 uses it as the real value, even as the join token. --with-secrets writes the secrets.",
)
RKE2_UNPROVEN = Notice(
    "rke2-unproven",
    "The generated RKE2 config has not been tested on a cluster",
    "Rancher publishes no mapping from RKE1 keys to RKE2 keys. This mapping is based on the source "
    "code of both, and its chart values on the newest charts only.",
    _RKE2,
)
RKE2_SHARED_FILES = Notice(
    "rke2-shared-files",
    "Both clusters may sync the files that a step edits",
    "The old cluster lacks RKE2's node role and some newer APIs. If a GitOps controller syncs the "
    "repository, a commit reaches the old cluster at once, so the step is blocked until you "
    "confirm.",
)
_PROVIDER = (
    "https://github.com/traefik/traefik/tree/v3.7.9/pkg/provider/kubernetes/ingress-nginx",
)
REPLACEMENT = Notice(
    "replacement",
    "Traefik takes the place of ingress-nginx",
    "--replace installs Traefik beside ingress-nginx, has both serve the same Ingresses, sends the "
    "traffic to Traefik, and removes ingress-nginx. These are the patches of those steps, and what "
    "you have to see to along the way.",
    ("https://github.com/traefik/traefik/blob/v3.7.9/docs/content/migrate/nginx-to-traefik.md",),
)
LOST_ANNOTATION = Notice(
    "lost-annotation",
    "Traefik does not do what an annotation of ingress-nginx asks",
    "Traefik ignores an annotation that it does not know, and still serves the route. If "
    "that would open or drop a route, it is a blocker before Traefik is installed.",
    _PROVIDER,
)
LOST_SETTING = Notice(
    "lost-setting",
    "A setting of ingress-nginx is not carried over to Traefik",
    "Traefik does not read the ConfigMap or the flags of ingress-nginx. What has an exact "
    "counterpart is written into Traefik's values. The rest is left to you.",
    _PROVIDER,
)
CHANGED_ROUTE = Notice(
    "changed-route",
    "Traefik routes some requests otherwise than ingress-nginx",
    "The two differ in how they match paths, in which of two rules wins, and in what holds for a "
    "whole host. A request can then reach a backend without the protection that it had.",
    _PROVIDER,
)

NOTICES = {value.id: value for value in list(globals().values()) if isinstance(value, Notice)}
