"""A version has moved only if what the cluster receives has moved."""

import base64
import json

import pytest

import upgrade_plan
from tests.charts import (
    JETSTACK,
    NEW,
    OLD,
    TAG,
    application,
    argo_source,
    chart,
    dump,
    fleet,
    flux,
    flux_sync,
    helm_chart,
    helm_charts,
    helmfile,
    manifest,
    release,
    source,
    texts,
    umbrella,
    write,
)
from tests.support import PLAN, found, only
from upgrade_plan import UpgradePlanError

MOVE = ({"cert-manager": "1.9"}, "1.24")
OCI = "oci://quay.io/jetstack/charts/cert-manager"
BY_OCI = release(chartRef={"kind": "OCIRepository", "name": "certs"})
FROM_MAP = [{"kind": "ConfigMap", "name": "values"}]
GIT = "https://git.example.com/a.git"
CONTROLLER = "quay.io/jetstack/cert-manager-controller"
BASE = {"base/a.yaml": flux(), "base/kustomization.yaml": {"resources": ["a.yaml"]}}
MAKES = {"name": "values", "files": ["values.yaml"]}
GENERATED = {
    "base/a.yaml": flux(valuesFrom=FROM_MAP),
    "base/values.yaml": {"installCRDs": True},
    "base/kustomization.yaml": {"resources": ["a.yaml"], "configMapGenerator": [MAKES]},
}
VERSION = "/spec/chart/spec/version"


def overlay(**settings):
    return {"resources": ["../base"], **settings}


def json_patch(op, path, value):
    patch = json.dumps([{"op": op, "path": path, "value": value}])
    return [{"target": {"kind": "HelmRelease"}, "patch": patch}]


def config_map(kind="ConfigMap", **rest):
    return manifest("v1", kind, "values", **rest)


MOVED_WHOLE = {
    "an OCIRepository": {
        "a.yaml": BY_OCI,
        "b.yaml": source("OCIRepository", "certs", url=OCI, ref={"tag": OLD}),
    },
    "a HelmChart of Flux": {
        "a.yaml": release(chartRef={"kind": "HelmChart", "name": "c"}, values=TAG),
        "b.yaml": source("HelmChart", "c", **chart()["spec"]),
    },
    "a ConfigMap of values": {
        "a.yaml": flux(valuesFrom=FROM_MAP),
        "b.yaml": config_map(data={"values.yaml": dump(TAG)}),
    },
    "a targetPath": {
        "a.yaml": flux(valuesFrom=[FROM_MAP[0] | {"valuesKey": "tag", "targetPath": "image.tag"}]),
        "b.yaml": config_map(data={"tag": OLD}),
    },
    "a generated ConfigMap": {
        "a.yaml": flux(valuesFrom=FROM_MAP),
        "own.yaml": TAG,
        "kustomization.yaml": {
            "resources": ["a.yaml"],
            "configMapGenerator": [{"name": "values", "files": ["values.yaml=own.yaml"]}],
        },
    },
    "a generated ConfigMap that an overlay patches": GENERATED
    | {
        "prod/kustomization.yaml": overlay(patches=[{"path": "p.yaml"}]),
        "prod/p.yaml": manifest("v1", "ConfigMap", "values", None, data={"values.yaml": dump(TAG)}),
    },
    "a ConfigMap that an overlay generates anew": GENERATED
    | {
        "prod/kustomization.yaml": overlay(configMapGenerator=[MAKES | {"behavior": "replace"}]),
        "prod/values.yaml": TAG,
    },
    "a mirror's name for its image": {
        "a.yaml": flux(values={"a": {"image": {"repository": "m/cert-manager/ctl", "tag": OLD}}})
    },
    "a tag in newName": {
        "kustomization.yaml": helm_charts()
        | {"images": [{"name": CONTROLLER, "newName": f"m/a:{OLD}"}]}
    },
    "Argo CD's images": {
        "c/kustomization.yaml": helm_charts(),
        "a.yaml": application(
            source={"path": "c", "kustomize": {"images": [f"{CONTROLLER}=m/a:{OLD}"]}}
        ),
    },
    "an image transformer": {
        "kustomization.yaml": helm_charts() | {"transformers": ["t.yaml"]},
        "t.yaml": manifest(
            "builtin", "ImageTagTransformer", "t", imageTag={"name": CONTROLLER, "newTag": OLD}
        ),
    },
    "a template in a base of Helmfile": {
        "helmfile.yaml": "bases: [a.yaml]\n---\n" + helmfile(inherit=[{"template": "t"}]),
        "a.yaml": {"templates": {"t": {"values": [TAG]}}},
    },
    "an umbrella chart in another": {
        "in/Chart.yaml": umbrella(),
        "out/Chart.yaml": umbrella(name="certs", repository="file://../in", version="1.0.0"),
        "out/values.yaml": {"certs": {"cert-manager": TAG}},
    },
    "an umbrella chart's environments": {
        "c/Chart.yaml": umbrella(),
        "c/env/prod.yaml": {"cert-manager": TAG},
        "c/values.yaml": {"cert-manager": TAG},
        "c/dev-values.yaml": {"cert-manager": TAG},
    },
    "a post-renderer's image": {
        "a.yaml": flux(
            postRenderers=[{"kustomize": {"images": [{"name": CONTROLLER, "newTag": OLD}]}}]
        )
    },
    "an overlay's fragment": BASE
    | {
        "prod/kustomization.yaml": overlay(patches=[{"path": "p.yaml"}]),
        "prod/p.yaml": release(values=TAG),
    },
    "an overlay's JSON patch": BASE
    | {"prod/kustomization.yaml": overlay(patches=json_patch("add", "/spec/values", TAG))},
    "a controller's patch": BASE
    | {"sync.yaml": flux_sync("./base", patches=json_patch("add", "/spec/values", TAG))},
    "Argo CD's values": {"a.yaml": application(source=argo_source(values=dump(TAG)))},
    "Argo CD's parameters": {
        "a.yaml": application(source=argo_source(parameters=[{"name": "image.tag", "value": OLD}]))
    },
    "Argo CD's second source": {
        "a.yaml": application(
            sources=[
                argo_source(valueFiles=["$own/values/certs.yaml"]),
                {"repoURL": "https://git.example.com/a.git", "ref": "own"},
            ]
        ),
        "values/certs.yaml": TAG,
    },
    "Argo CD's OCI source": {
        "a.yaml": application(source={"repoURL": OCI, "path": ".", "targetRevision": OLD})
    },
    "Fleet's files": {"a/fleet.yaml": fleet(valuesFiles=["v.yaml"]), "a/v.yaml": TAG},
    "Fleet's OCI repo": {"fleet.yaml": {"helm": {"repo": OCI, "version": OLD}}},
    "a HelmChart's set": {"a.yaml": helm_chart(set={"image.tag": OLD})},
    "a HelmChartConfig": {
        "a.yaml": helm_chart(),
        "b.yaml": helm_chart("HelmChartConfig", valuesContent=dump(TAG)),
    },
    "Helmfile": {
        "helmfile.yaml": helmfile(
            values=["v.yaml"], set=[{"name": "webhook.image.tag", "value": OLD}]
        ),
        "v.yaml": TAG,
    },
    "Helmfile's OCI address": {
        "helmfile.yaml": {"releases": [{"name": "a", "chart": f"{OCI}:{OLD}"}]}
    },
    "helmCharts": {
        "kustomization.yaml": helm_charts(valuesFile="v.yaml", valuesInline={"webhook": TAG})
        | {"images": [{"name": CONTROLLER, "newTag": OLD}]},
        "v.yaml": TAG,
    },
    "an umbrella chart": {
        "c/Chart.yaml": umbrella(alias="certs"),
        "c/values.yaml": {"certs": TAG},
        "a.yaml": application(
            source={"path": "c", "helm": {"valuesObject": {"certs": {"webhook": TAG}}}}
        ),
    },
    "a whole reference": {"a.yaml": flux(values={"acmesolver": {"image": f"{CONTROLLER}:{OLD}"}})},
}


@pytest.mark.parametrize("way", MOVED_WHOLE)
def test_the_chart_moves_with_its_image_tags_and_nothing_else_changes(repo, way):
    write(repo, MOVED_WHOLE[way])
    before = texts(repo)
    plan = repo.migrate(*MOVE)
    assert texts(repo) == {name: text.replace(OLD, NEW) for name, text in before.items()}
    assert [each.message for each in plan.findings if each.severity != "note"] == []
    assert plan.steps[-1].support["cert-manager"] == "supported"


SEALED = base64.b64encode(dump(TAG).encode()).decode()
TO_TAG = [{"select": {"kind": "HelmRelease"}, "fieldPaths": ["spec.values.image.tag"]}]
CRDS = {"url": "https://github.com/cert-manager/cert-manager"}
HELD_BACK = {
    "a commit beside a tag": (
        {
            "a.yaml": flux(),
            "b.yaml": source("GitRepository", "c", **CRDS, ref={"tag": OLD, "commit": "0a1b"}),
        },
        "ref.commit",
    ),
    "a commit alone": (
        {"a.yaml": flux(), "b.yaml": source("GitRepository", "c", **CRDS, ref={"commit": "0a1b"})},
        "ref.commit",
    ),
    "a digest beside a tag": (
        {
            "a.yaml": BY_OCI,
            "b.yaml": source("OCIRepository", "certs", url=OCI, ref={"tag": OLD, "digest": "x"}),
        },
        "ref.digest",
    ),
    "a tag in base64": (
        {
            "a.yaml": flux(valuesFrom=[{"kind": "Secret", "name": "values"}]),
            "b.yaml": config_map("Secret", data={"values.yaml": SEALED}),
        },
        "by hand",
    ),
    "another version of its own image": (
        {"a.yaml": flux(values={"webhook": {"image": {"tag": "v1.7.0"}}})},
        "by hand",
    ),
    "a tag that a replacement writes": (
        BASE
        | {
            "prod/kustomization.yaml": overlay(
                replacements=[{"source": {"kind": "X"}, "targets": TO_TAG}]
            )
        },
        "image.tag comes from",
    ),
    "a test of the version": (
        BASE | {"prod/kustomization.yaml": overlay(patches=json_patch("test", VERSION, OLD))},
        "may set or test",
    ),
    "a patch behind a variable": (
        BASE
        | {"sync.yaml": flux_sync("./${APP}", patches=json_patch("replace", VERSION, "v1.7.3"))},
        "may set or test",
    ),
    "a lock file": ({"Chart.yaml": umbrella(), "Chart.lock": "{}"}, "helm dependency update"),
    "a packed copy": (
        {"Chart.yaml": umbrella(), f"charts/cert-manager-{OLD}.tgz": "x"},
        ".tgz holds",
    ),
    "Helmfile's lock": ({"helmfile.yaml": helmfile(), "helmfile.lock": "{}"}, "helmfile deps"),
    "a templated Helmfile": (
        {"helmfile.yaml.gotmpl": helmfile() + "{{ if .Values.more }}\n{{ end }}\n"},
        "template",
    ),
    "chartContent": ({"a.yaml": helm_chart(chartContent="H4sI")}, "has no effect"),
    "values that two releases share": (
        {f"{name}/fleet.yaml": fleet(releaseName=name, valuesFiles=["../v.yaml"]) for name in "ab"}
        | {"v.yaml": TAG},
        "also used by",
    ),
    "values that another chart shares": (
        {
            "a/fleet.yaml": fleet(valuesFiles=["../v.yaml"]),
            "b/fleet.yaml": fleet(chart="shop", valuesFiles=["../v.yaml"]),
            "v.yaml": TAG,
        },
        "also used by",
    ),
    "a tag that a release of unknown version shares": (
        {
            "a/fleet.yaml": fleet(valuesFiles=["../v.yaml"]),
            "b/fleet.yaml": fleet(version="1.x", releaseName="b", valuesFiles=["../v.yaml"]),
            "v.yaml": TAG,
        },
        "also used by",
    ),
    "a digest of a mirror's image": (
        {"a.yaml": flux(values={"webhook": {"image": {"repository": "m/webhook", "digest": "a"}}})},
        "by hand",
    ),
    "values at a fixed revision": (
        {
            "a.yaml": application(
                sources=[
                    argo_source(valueFiles=["$own/v.yaml"]),
                    {"repoURL": GIT, "ref": "own", "targetRevision": "v3.1.0"},
                ]
            ),
            "v.yaml": TAG,
        },
        "by hand",
    ),
    "a remote base without a scheme": (
        {
            "a.yaml": flux(),
            "kustomization.yaml": {
                "bases": [f"github.com/cert-manager/cert-manager/deploy/crds?ref={OLD}"]
            },
        },
        "path may have changed",
    ),
}


@pytest.mark.parametrize("way", HELD_BACK)
def test_what_outranks_or_outlives_the_pin_is_a_blocker_and_nothing_moves(repo, way):
    files, words = HELD_BACK[way]
    write(repo, files)
    plan = repo.plan(*MOVE)
    assert not any(step.patches for step in plan.steps)
    assert any(words in each.remedy for each in plan.blockers_at(plan.steps[0]))


def annotated(document, key, value="true"):
    return document | {"metadata": document["metadata"] | {"annotations": {key: value}}}


MARKED = flux().replace(f"version: {OLD}", f'version: {OLD} # {{"$imagepolicy": "a:b:tag"}}')
MANY = {"template": {"spec": {"source": argo_source(), "destination": {"server": "{{server}}"}}}}
FLUX = ("flux-system", "flux-system")
ARGO = application(source=argo_source())
WARNED = {
    "an image policy": ({"a.yaml": MARKED}, "automated-version"),
    "the Image Updater": (
        {"a.yaml": annotated(ARGO, "argocd-image-updater.argoproj.io/image-list", "a")},
        "automated-version",
    ),
    "a suspended release": ({"a.yaml": flux(suspend=True)}, "suspended-release"),
    "a suspended sync": (BASE | {"s.yaml": flux_sync("./base", suspend=True)}, "suspended-release"),
    "a suspended source": (
        BASE | {"s.yaml": dump(flux_sync("./base"), source("GitRepository", *FLUX, suspend=True))},
        "suspended-release",
    ),
    "a source at a tag": (
        BASE
        | {"s.yaml": dump(flux_sync("./base"), source("GitRepository", *FLUX, ref={"tag": "a"}))},
        "suspended-release",
    ),
    "an Application at a tag": (
        {
            "c/Chart.yaml": umbrella(),
            "a.yaml": application(source={"repoURL": GIT, "path": "c", "targetRevision": "v1.0"}),
        },
        "suspended-release",
    ),
    "a GitRepo at a revision": (
        {
            "a/fleet.yaml": fleet(),
            "r.yaml": manifest("fleet.cattle.io/v1alpha1", "GitRepo", "a", spec={"revision": "a"}),
        },
        "suspended-release",
    ),
    "a plugin": (
        {"a.yaml": application(source=argo_source() | {"plugin": {"name": "a"}})},
        "pinned-image",
    ),
    "a script of Helmfile": ({"helmfile.yaml": helmfile(postRenderer="./a")}, "pinned-image"),
    "an image behind a variable": ({"a.yaml": flux(values={"image": "${A}"})}, "pinned-image"),
    "a version that a target replaces": (
        {"fleet.yaml": fleet() | {"targetCustomizations": [{"helm": {"version": "v1.9.2"}}]}},
        "shared-pin",
    ),
    "a paused bundle": ({"fleet.yaml": fleet() | {"paused": True}}, "suspended-release"),
    "a skipped Application": (
        {"a.yaml": annotated(ARGO, "argocd.argoproj.io/skip-reconcile")},
        "suspended-release",
    ),
    "two overlays": (BASE | {f"{n}/kustomization.yaml": overlay() for n in "ab"}, "shared-pin"),
    "an ApplicationSet": ({"a.yaml": application(kind="ApplicationSet", **MANY)}, "shared-pin"),
    "Fleet's targets": (
        {"fleet.yaml": fleet() | {"targetCustomizations": [{"name": "a"}]}},
        "shared-pin",
    ),
    "values that are not here": ({"a.yaml": flux(valuesFrom=FROM_MAP)}, "pinned-image"),
    "some other image": (
        {"a.yaml": flux(values={"side": {"image": {"tag": "3.1"}}})},
        "pinned-image",
    ),
}


@pytest.mark.parametrize("way", WARNED)
def test_what_may_keep_the_version_from_its_cluster_is_a_warning(repo, way):
    files, rule = WARNED[way]
    write(repo, files)
    plan = repo.plan(*MOVE)
    assert (only(plan, rule).severity, only(plan, rule).step) == ("warning", 1)
    assert plan.steps[0].patches


SHOP = {"image": {"repository": "example/shop", "tag": OLD}}


@pytest.mark.parametrize(
    "files",
    [
        {"a/r.yaml": flux(values={"webhook": SHOP})},
        {
            "a/r.yaml": flux(valuesFrom=FROM_MAP),
            "shop/kustomization.yaml": {"configMapGenerator": [MAKES]},
            "shop/values.yaml": SHOP,
        },
        {
            "a/helmfile.yaml": helmfile(inherit=[{"template": "t"}]),
            "shop/helmfile.yaml": {"templates": {"t": {"values": [SHOP]}}},
        },
    ],
    ids=["in its values", "in a ConfigMap of that name", "in a template of that name"],
)
def test_somebody_elses_image_with_the_same_tag_stays_and_gets_a_warning(repo, files):
    write(repo, files)
    plan = repo.migrate(*MOVE)
    everything = "".join(texts(repo).values())
    assert (everything.count(OLD), everything.count(NEW)) == (1, 1)
    assert only(plan, "pinned-image").severity == "warning"


def test_a_main_image_that_is_ahead_of_its_chart_is_a_disagreement(repo):
    write(repo, {"a.yaml": flux(values={"image": {"tag": "v1.10.2"}})})
    assert OLD in only(repo.plan("1.25", "1.24"), "version-disagreement").message


def test_a_stated_version_keeps_the_warnings_of_its_release(repo):
    write(repo, {"a.yaml": flux(suspend=True).replace(OLD, "1.x")})
    plan = repo.plan(MOVE[0], {"kubernetes": "1.24", "cert-manager": OLD})
    assert only(plan, "suspended-release").step == 1


def test_a_component_does_not_get_a_copy_of_the_values(repo):
    write(repo, {"a.yaml": application(source=argo_source(values=dump({"a": "hunter2"} | TAG)))})
    repo.plan(*MOVE, out=PLAN)
    upgrade_plan.apply(PLAN, overlay="up")
    assert [name for name, text in texts(repo).items() if "hunter2" in text] == ["a.yaml"]
    assert f"tag: {NEW}" in repo.read("a.yaml")


def test_a_bundle_that_several_clusters_link_to_is_a_shared_pin(repo):
    write(repo, {"lib/certs/fleet.yaml": fleet()})
    for name in "ab":
        (repo.root / name).symlink_to("lib/certs")
    assert "for a and b" in only(repo.plan(*MOVE), "shared-pin").message


def test_a_label_that_ends_in_tag_is_no_image_tag_and_is_listed(repo):
    values = {"podLabels": {"image-tag": OLD}, "releaseTag": OLD, "shareProcessNamespace": True}
    write(repo, {"cert-manager.yaml": flux(values=values)})
    plan = repo.migrate(*MOVE)
    assert repo.read("cert-manager.yaml").count(OLD) == 2
    assert "leftover-version" in {each.code for each in plan.unassessed}


def test_the_version_is_the_one_that_the_overlay_builds(repo):
    write(
        repo,
        BASE
        | {"prod/kustomization.yaml": overlay(patches=json_patch("replace", VERSION, "v1.7.3"))},
    )
    plan = repo.migrate(*MOVE)
    assert plan.current["cert-manager"] == "v1.7.3"
    assert NEW in repo.read("prod/kustomization.yaml")
    assert repo.read("base/a.yaml") == flux()


def test_each_version_of_a_release_is_an_install_unless_its_overlay_was_not_asked_for(repo):
    patches = json_patch("replace", VERSION, "v1.7.3")
    write(
        repo,
        BASE
        | {"old/kustomization.yaml": overlay(patches=patches), "new/kustomization.yaml": overlay()},
    )

    def versions(paths):
        return sorted(each.version for each in repo.plan("1.24", "1.24", paths=paths).installs)

    assert versions(".") == ["1.24", "v1.7.3", OLD]
    assert versions("old") == ["1.24", "v1.7.3"]
    assert versions("new") == ["1.24", OLD]


def test_a_tag_outside_the_paths_moves_with_the_base_that_it_builds_on(repo):
    write(repo, MOVED_WHOLE["an overlay's fragment"])
    assert repo.plan(*MOVE, paths="base").steps[0].files == ["base/a.yaml", "prod/p.yaml"]


def test_a_version_that_a_replacement_writes_is_not_known(repo):
    targets = [{"select": {"kind": "HelmRelease"}, "fieldPaths": ["spec.chart.spec.version"]}]
    replacements = [{"source": {"kind": "ConfigMap"}, "targets": targets}]
    write(repo, BASE | {"prod/kustomization.yaml": overlay(replacements=replacements)})
    plan = repo.plan("1.25", "1.24")
    assert "cert-manager" not in plan.current
    assert "unknown-version" in {each.code for each in plan.unassessed}


@pytest.mark.parametrize(("own", "is_known"), [(JETSTACK, True), ("https://example.com", False)])
def test_a_source_is_matched_by_its_namespace(repo, own, is_known):
    other = ({JETSTACK, "https://example.com"} - {own}).pop()
    sources = [
        source("HelmRepository", "c", *each[:1], url=each[1])
        for each in (("a", other), ("certs", own), ("z", other))
    ]
    write(repo, {"a.yaml": dump(*sources, release(chart=chart(repository="c")))})
    assert ("cert-manager" in repo.plan("1.24", "1.24").current) == is_known


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.yaml": flux(valuesFrom=FROM_MAP, values={"image": {"tag": "v1.8.0"}}),
            "b.yaml": config_map(data={"values.yaml": dump(TAG)}),
        },
        {
            "a.yaml": application(
                source=argo_source(
                    valuesObject=TAG, parameters=[{"name": "image.tag", "value": "v1.8.0"}]
                )
            )
        },
        {
            "fleet.yaml": fleet(values=TAG, valuesFiles=["v.yaml"]),
            "v.yaml": {"image": {"tag": "v1.8.0"}},
        },
        {
            "a.yaml": helm_chart(set={"image.tag": "v1.8.0"}),
            "b.yaml": helm_chart("HelmChartConfig", values=TAG),
        },
        {"helmfile.yaml": helmfile(set=[{"name": "image.tag", "value": "v1.8.0"}], values=[TAG])},
        {
            "kustomization.yaml": helm_charts(valuesInline=TAG, additionalValuesFiles=["v.yaml"]),
            "v.yaml": {"image": {"tag": "v1.8.0"}},
        },
    ],
    ids=["Flux", "Argo CD", "Fleet", "HelmChart", "Helmfile", "Kustomize"],
)
def test_the_layer_that_helm_takes_last_decides_the_version(repo, files):
    write(repo, files)
    assert repo.migrate(*MOVE).current["cert-manager"] == "v1.8.0"
    assert not any("v1.8.0" in text for text in texts(repo).values())


def test_a_rule_patches_a_value_in_the_file_that_decides_it(repo):
    switch = {"global": {"cattle": {"psp": {"enabled": True}}}}
    helm = {"chart": "rancher-monitoring", "version": "102.0.5+up40.1.2", "valuesFiles": ["v.yaml"]}
    write(repo, {"fleet.yaml": {"helm": helm}, "v.yaml": switch})
    repo.migrate("1.25", "1.24")
    assert "enabled: false" in repo.read("v.yaml")
    assert "psp" not in repo.read("fleet.yaml")


def test_a_value_that_a_parameter_sets_is_found_and_left_to_a_person(repo):
    parameters = [{"name": "global.cattle.psp.enabled", "value": "true"}]
    own = {"chart": "rancher-monitoring", "targetRevision": "102.0.5+up40.1.2"}
    write(repo, {"a.yaml": application(source=own | {"helm": {"parameters": parameters}})})
    finding = only(repo.plan("1.25", "1.24"), "rancher-psp-value")
    assert (finding.status, repo.read("a.yaml").split("\n")[finding.line - 1].strip()) == (
        "manual",
        "value: 'true'",
    )


def test_the_values_of_a_bundled_chart_are_listed(repo):
    write(repo, {"a.yaml": helm_chart("HelmChartConfig", "rke2-ingress-nginx", values={})})
    (entry,) = [each for each in repo.plan("1.25", "1.24").unassessed if each.file]
    assert (entry.code, "--from ingress-nginx=" in entry.remedy) == ("unknown-version", True)


def test_a_chart_is_named_without_the_query_of_its_address(repo):
    address = "git::ssh://git@git.example.com/charts//shop?sshkey=AA/planted=="
    write(repo, {"fleet.yaml": {"helm": {"chart": address}}})
    plan = repo.plan("1.25", "1.24")
    assert [each.reason for each in plan.unassessed] == [
        "These files do not say which version of the chart shop is installed."
    ]


def test_a_pin_with_a_login_is_not_repeated_in_a_patch(repo):
    address = (
        f"https://planted@github.com/cert-manager/cert-manager/releases/download/{OLD}/crds.yaml"
    )
    write(repo, {"a.yaml": flux(), "kustomization.yaml": {"resources": [address]}})
    plan = repo.plan(*MOVE, out=PLAN)
    assert found(plan, "pinned-version")
    assert "planted" not in (repo.root / PLAN / "plan.json").read_text()


def test_the_error_names_the_file_of_a_pin_that_does_not_parse(repo):
    repo.write("certs.yaml", flux() + "  values: [\n")
    with pytest.raises(UpgradePlanError, match=r"certs\.yaml:\d+: This file does not parse"):
        upgrade_plan.plan(from_={"kubernetes": "1.24"}, to=MOVE[0])
