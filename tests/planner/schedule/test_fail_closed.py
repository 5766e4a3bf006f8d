"""A file is patched only if all that builds on it was followed."""

import json
import os

import pytest

import upgrade_plan
from migrations.documents.yaml.parse import load
from tests.charts import application, dump, flux_sync, manifest, release, source, texts, write
from tests.support import PLAN, found, ingress, only

OLD_PATH, NEW_PATH = "/spec/backend/serviceName", "/spec/defaultBackend/service/name"
RENAME = json.dumps([{"op": "replace", "path": OLD_PATH, "value": "blue"}])
PATCHES = [{"target": {"kind": "Ingress"}, "patch": RENAME}]
ADDS = [{"target": {"kind": "Ingress"}, "patch": "- {op: add, path: /a, value: {serviceName: b}}"}]
BASE = {"base/a.yaml": ingress(), "base/kustomization.yaml": {"resources": ["a.yaml"]}}
PROD = {"prod/kustomization.yaml": {"resources": ["../base"], "patches": PATCHES}}
CHART = {
    "c/Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n",
    "c/templates/a.yaml": ingress(),
}
LOCAL = {"spec": {"chart": "./c", "sourceRef": {"kind": "GitRepository", "name": "flux-system"}}}
OURS, THEIRS = "https://git.example.com/ours.git", "https://git.example.com/theirs.git"
TO_CONFIG = {"select": {"kind": "ConfigMap"}, "fieldPaths": ["data.config"]}
PLUGIN = manifest("example.com/v1", "Sidecar", "a")
ROUTE = ("1.22", "1.21")


def git_source(name, url, **spec):
    return source("GitRepository", name, "flux-system", url=url, **spec)


def argo(path, url=OURS, **spec):
    return application(
        source={"repoURL": url, "path": path, "kustomize": {"patches": PATCHES}}, **spec
    )


FOLLOWED = {
    "Flux's post-renderer": CHART
    | {"r.yaml": release(chart=LOCAL, postRenderers=[{"kustomize": {"patches": PATCHES}}])},
    "Fleet's post-renderer": CHART
    | {
        "fleet.yaml": {"helm": {"chart": "./c"}, "kustomize": {"dir": "k"}},
        "k/kustomization.yaml": {"patches": PATCHES},
    },
    "a local chart of Kustomize": CHART
    | {
        "kustomization.yaml": {
            "helmGlobals": {"chartHome": "."},
            "helmCharts": [{"name": "c"}],
            "patches": PATCHES,
        }
    },
    "a second source for this repository": BASE
    | {
        "s.yaml": dump(
            git_source("flux-system", OURS),
            git_source("own", "ssh://git@git.example.com/ours"),
            flux_sync("./base", reference="own", patches=PATCHES),
        )
    },
    "Argo CD's dry source": BASE
    | {"s.yaml": application(sourceHydrator={"drySource": argo("base", "")["spec"]["source"]})},
    "a bundle whose options have another name": {
        "a.yaml": ingress(),
        "prod.yaml": {"yaml": {"overlays": ["one"]}},
        "overlays/one/a_patch.yaml": json.loads(RENAME),
    },
    "Argo CD's override file": BASE
    | {
        "s.yaml": application(source={"path": "base"}),
        "base/.argocd-source.yaml": {"kustomize": {"patches": PATCHES}},
    },
    "Argo CD's ignored fields": BASE
    | {
        "s.yaml": application(
            source={"path": "base"},
            ignoreDifferences=[{"group": "*", "kind": "Ingress", "jsonPointers": [OLD_PATH]}],
        )
    },
    "Fleet's compared fields": {
        "a.yaml": ingress(),
        "fleet.yaml": {
            "diff": {
                "comparePatches": [
                    {
                        "apiVersion": "extensions/v1beta1",
                        "kind": "Ingress",
                        "name": "web",
                        "operations": [{"op": "remove", "path": OLD_PATH}],
                    }
                ]
            }
        },
    },
}


@pytest.mark.parametrize("way", FOLLOWED)
def test_it_is_rewritten_with_the_object(repo, way):
    write(repo, FOLLOWED[way])
    plan = repo.migrate(*ROUTE)
    everything = "".join(texts(repo).values())
    assert NEW_PATH in everything
    assert OLD_PATH not in everything and "v1beta1" not in everything
    assert [each.message for each in for_a_person(plan)] == []


def test_an_ignored_group_and_a_jq_path_follow(repo):
    entry = {"group": "extensions", "kind": "Ingress", "jqPathExpressions": [".spec.backend"]}
    write(repo, BASE | {"s.yaml": application(source={"path": "base"}, ignoreDifferences=[entry])})
    repo.migrate(*ROUTE)
    (after,) = load(repo.read("s.yaml"))[0]["spec"]["ignoreDifferences"]
    assert (after["group"], after["jqPathExpressions"]) == (
        "networking.k8s.io",
        [".spec.defaultBackend"],
    )


def test_fleets_second_patch_follows_what_the_first_has_added(repo):
    rule = {"http": {"paths": [{"backend": {"serviceName": "a", "servicePort": 80}}]}}
    second = "/spec/rules/0/http/paths/0/backend/serviceName"
    write(
        repo,
        {
            "a.yaml": ingress(),
            "fleet.yaml": {"targetCustomizations": [{"yaml": {"overlays": ["one", "two"]}}]},
            "overlays/one/a_patch.yaml": [{"op": "add", "path": "/spec/rules", "value": [rule]}],
            "overlays/two/a_patch.yaml": [{"op": "replace", "path": second, "value": "b"}],
        },
    )
    repo.migrate(*ROUTE)
    assert second.replace("serviceName", "service/name") in repo.read("overlays/two/a_patch.yaml")


GENERATED = {
    "template": {"spec": argo("{{path}}")["spec"]},
    "generators": [{"git": {"directories": [{"path": "b*"}]}}],
}


def listed(path):
    return GENERATED | {"generators": [{"list": {"elements": [{"path": path}]}}]}


MOVES_PATH = json.dumps([{"op": "replace", "path": "/spec/path", "value": "./base"}])
HELD_BACK = {
    "s.yaml": [
        {"s.yaml": flux_sync("./${APP}", patches=PATCHES)},
        {"s.yaml": application(kind="ApplicationSet", **GENERATED)},
        {"s.yaml": application(kind="ApplicationSet", **listed("base"))},
        {
            "s.yaml": application(
                kind="ApplicationSet",
                template={"spec": {"source": {"path": "base"}}},
                generators=[{"list": {"template": {"spec": argo("")["spec"]}}}],
            )
        },
        {"s.yaml": flux_sync("./base", reference="unknown", patches=PATCHES)},
        {
            "s.yaml": dump(
                git_source("flux-system", OURS, ref={"tag": "v1"}),
                flux_sync("./base", patches=PATCHES),
            )
        },
        {
            "c/s.yaml": flux_sync("./replace-me", patches=PATCHES),
            "c/kustomization.yaml": {
                "resources": ["s.yaml"],
                "patches": [{"target": {"kind": "Kustomization"}, "patch": MOVES_PATH}],
            },
        },
    ],
    "app.yaml": [
        {
            "c/Chart.yaml": CHART["c/Chart.yaml"],
            "c/templates/app.yaml": "{{ if .Values.on }}\n" + dump(argo("base")) + "{{ end }}",
        }
    ],
    "prod/kustomization.yaml": [
        PROD | {".upgrade-plan.toml": "exclude = ['prod/']\n"},
        PROD | {".gitignore": "prod/\n"},
        {"prod/kustomization.yaml": "resources:\n- ../base\n\tpatches: [\n"},
        {"prod/kustomization.yaml.j2": "resources:\n- ../base\n{% include 'patches' %}\n"},
        {"prod/kustomization.yaml": {"resources": ["${BASE}"], "patches": PATCHES}},
        {"prod/kustomization.yaml": {"resources": ["../${BASE}"], "patches": PATCHES}},
        {"prod/kustomization.yaml": {"resources": [f"{OURS}//base?ref=main"], "patches": PATCHES}},
        {"prod/kustomization.yaml": {"resources": ["../base"], "components": [f"{THEIRS}//c"]}},
        {
            "prod/kustomization.yaml": {
                "resources": ["../base"],
                "patches": [{"target": {"name": "${APP}"}, "patch": RENAME}],
            }
        },
    ],
    "prod/kustomization-template.yaml": [
        {"prod/kustomization-template.yaml": PROD["prod/kustomization.yaml"]}
    ],
    "a_patch.yaml": [{"base/fleet.yaml": "{}", "base/overlays/one/a_patch.yaml": "TODO"}],
    "prod/p.yaml": [
        {
            "prod/kustomization.yaml": {"resources": ["../base"], "transformers": ["p.yaml"]},
            "prod/p.yaml": PLUGIN,
        }
    ],
}


@pytest.mark.parametrize(
    ("named", "files"), [(name, each) for name, ways in HELD_BACK.items() for each in ways]
)
def test_what_cannot_be_followed_holds_the_patch_back_and_is_named(repo, monkeypatch, named, files):
    monkeypatch.setenv("PATH", "")
    write(repo, BASE | files)
    plan = repo.plan(*ROUTE)
    assert not any(step.patches for step in plan.steps)
    (finding,) = [each for each in found(plan, "ingress-api") if each.file == "base/a.yaml"]
    assert (finding.severity, finding.status, named in finding.remedy) == (
        "blocker",
        "manual",
        True,
    )


def test_a_patch_behind_a_variable_that_the_change_leaves_alone_holds_nothing_back(repo):
    label = json.dumps([{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}])
    write(repo, BASE | {"s.yaml": flux_sync("./${APP}", patches=[PATCHES[0] | {"patch": label}])})
    assert only(repo.migrate(*ROUTE), "ingress-api").status == "patched"


@pytest.mark.parametrize(
    "text",
    [
        dump(
            git_source("flux-system", OURS),
            git_source("app", THEIRS),
            flux_sync("./base", reference="app", patches=PATCHES),
        ),
        dump(argo("base", THEIRS)),
    ],
    ids=["Flux", "Argo CD"],
)
def test_the_patches_for_another_repository_are_not_ours_to_rewrite(repo, text):
    write(repo, BASE | {"s.yaml": text})
    repo.commit()
    repo.git("remote", "add", "origin", "git@git.example.com:ours.git")
    plan = repo.plan(*ROUTE)
    assert plan.steps[0].files == ["base/a.yaml"]
    assert "remote-resource" in {each.code for each in plan.unassessed if each.file == "s.yaml"}


@pytest.mark.parametrize(
    ("remote", "text"),
    [
        ("git@git.example.com-work:ours.git", dump(argo("base"))),
        ("https://git.example.com/fork/ours", dump(argo("base"))),
        (OURS, dump(git_source("flux-system", THEIRS), flux_sync("./base", patches=PATCHES))),
    ],
    ids=["an SSH alias", "a fork", "a source that is only named as ours"],
)
def test_a_source_that_may_be_this_repository_holds_the_patch_back(repo, remote, text):
    write(repo, BASE | {"s.yaml": text})
    repo.commit()
    repo.git("remote", "add", "origin", remote)
    assert "may be another repository" in only(repo.plan(*ROUTE), "ingress-api").remedy


@pytest.mark.parametrize(
    "document",
    [
        application(kind="ApplicationSet", **listed("other")),
        {"resources": ["https://git.example.com/ours-too.git//base"], "patches": PATCHES},
    ],
    ids=["a list of other paths", "a repository with a longer name"],
)
def test_what_cannot_reach_the_object_holds_nothing_back(repo, document):
    write(repo, BASE | {"s.yaml" if "kind" in document else "p/kustomization.yaml": document})
    repo.commit()
    repo.git("remote", "add", "origin", OURS)
    assert repo.plan(*ROUTE).steps[0].files == ["base/a.yaml"]


@pytest.mark.parametrize(("link", "to"), [("a.yaml", "../base/a.yaml"), ("web", "../base")])
def test_a_sync_that_reaches_the_object_through_a_link_follows(repo, link, to):
    write(repo, {"base/a.yaml": ingress(), "prod/s.yaml": flux_sync("./prod", patches=PATCHES)})
    (repo.root / "prod" / link).symlink_to(to)
    repo.migrate(*ROUTE)
    assert NEW_PATH in repo.read("prod/s.yaml")


@pytest.mark.parametrize(
    "files", [PROD, {"s.yaml": flux_sync("./base", patches=PATCHES)}], ids=["overlay", "Flux"]
)
def test_what_lies_outside_the_paths_follows_also_without_git(repo, files):
    write(repo, BASE | files)
    assert repo.plan(*ROUTE, paths="base").steps[0].files == ["base/a.yaml", *files]


def test_an_overlay_above_the_current_directory_holds_the_patch_back(repo, monkeypatch):
    write(repo, BASE | PROD)
    repo.commit()
    monkeypatch.chdir("base")
    assert "../prod/kustomization.yaml is outside" in only(repo.plan(*ROUTE), "ingress-api").remedy


def test_an_overlay_that_reaches_its_base_through_a_link_follows(repo):
    write(repo, BASE | {"a/kustomization.yaml": {"resources": ["link"], "patches": PATCHES}})
    (repo.root / "a/link").symlink_to("../base")
    assert repo.plan(*ROUTE).steps[0].files == ["base/a.yaml", "a/kustomization.yaml"]


def test_a_link_out_of_the_root_is_left_to_a_person_when_planning(repo):
    repo.write("../outside.yaml", ingress())
    (repo.root / "a.yaml").symlink_to("../outside.yaml")
    assert "is a link" in only(repo.migrate(*ROUTE), "ingress-api").remedy


def test_a_file_in_a_submodule_is_left_to_a_person_when_planning(repo):
    repo.write("vendor/a.yaml", ingress())
    repo.commit()
    repo.git("init", "--quiet", "vendor")
    assert "in the submodule vendor" in only(repo.migrate(*ROUTE), "ingress-api").remedy


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deploy.sh", f"kubectl patch ingress web --type json -p '{RENAME}'\n"),
        ("Makefile", "all:\n\tyq '.spec.backend.serviceName = \"b\"' base/a.yaml # the Ingress\n"),
        ("values.yaml", dump({"extra": [{"target": {"version": "v1beta1", "kind": "Ingress"}}]})),
        ("c/kustomization.yaml", dump({"kind": "Component", "patches": ADDS})),
        ("p/kustomization.yaml.j2", "resources:\n- {{ base }}\n" + dump({"patches": ADDS})),
        ("cm.yaml", dump({"resource.customizations.ignoreDifferences.extensions_Ingress": "a"})),
    ],
)
def test_text_that_still_has_the_old_form_gets_a_warning(repo, name, text):
    write(
        repo,
        BASE | {name: text, "README.md": f"Ingress: {OLD_PATH}", "b.sh": f"# Ingress {OLD_PATH}"},
    )
    finding = only(repo.plan(*ROUTE, paths="base"), "stale-reference")
    assert (finding.file, finding.severity, finding.step) == (name, "warning", 1)


@pytest.mark.parametrize(
    "files",
    [
        {"s.yaml": application(source={"path": "base", "plugin": {"name": "vault"}})},
        {"prod/kustomization.yaml": {"resources": ["../base"], "somethingNew": True}},
    ],
    ids=["Argo CD's plugin", "an unknown key"],
)
def test_a_program_or_a_key_that_is_not_known_gets_a_warning(repo, files):
    write(repo, BASE | files)
    plan = repo.plan(*ROUTE)
    assert {(f.file, f.severity) for f in for_a_person(plan)} == {(*files, "warning")}


def for_a_person(plan):
    return [each for each in plan.findings if each.needs_person and each.rule != "past-end-of-life"]


def converted(repo, api, kind, spec, settings, route):
    write(
        repo,
        {
            "a.yaml": manifest(api, kind, "a", None, spec=spec),
            "kustomization.yaml": {"resources": ["a.yaml"], **settings},
        },
    )
    return repo.plan(*route)


def test_labels_must_not_come_to_reach_a_network_policys_peers(repo):
    spec = {
        "podSelector": {},
        "ingress": [{"from": [{"podSelector": {"matchLabels": {"a": "b"}}}]}],
    }
    plan = converted(
        repo,
        "extensions/v1beta1",
        "NetworkPolicy",
        spec,
        {"commonLabels": {"c": "d"}},
        ("1.16", "1.15"),
    )
    assert "would add its labels" in only(plan, "renamed-api").remedy


def test_a_prefix_must_not_come_to_reach_the_users_of_a_priority_class(repo):
    api = "scheduling.k8s.io/v1beta1"
    plan = converted(repo, api, "PriorityClass", {}, {"namePrefix": "a-"}, ROUTE)
    assert "would also rename" in only(plan, "renamed-api").remedy


def test_a_namespace_must_not_come_to_reach_a_conversion_webhook(repo):
    conversion = {
        "strategy": "Webhook",
        "webhookClientConfig": {"service": {"name": "a", "namespace": "b"}},
    }
    spec = {
        "group": "example.com",
        "names": {"kind": "A"},
        "version": "v1",
        "conversion": conversion,
    }
    plan = converted(
        repo,
        "apiextensions.k8s.io/v1beta1",
        "CustomResourceDefinition",
        spec,
        {"namespace": "c"},
        ROUTE,
    )
    assert "set the namespace of a Service" in found(plan, "crd-api")[0].remedy


@pytest.mark.parametrize(("key", "status"), [("name", "manual"), ("port", "patched")])
def test_a_replacement_follows_to_a_ports_number_only_if_it_writes_one(repo, key, status):
    targets = [{"select": {"kind": "Ingress"}, "fieldPaths": ["spec.backend.servicePort"]}]
    replacements = [
        {"source": {"kind": "Service", "fieldPath": f"spec.ports.0.{key}"}, "targets": targets}
    ]
    service = manifest("v1", "Service", "web", spec={"ports": [{"name": "http", "port": 80}]})
    write(repo, {"a.yaml": ingress().replace("80", "'80'"), "b.yaml": service})
    write(
        repo,
        {"kustomization.yaml": {"resources": ["a.yaml", "b.yaml"], "replacements": replacements}},
    )
    assert only(repo.plan(*ROUTE), "ingress-api").status == status


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"namePrefix": "a-"}, "manual"),
        ({"namespace": "a"}, "patched"),
        ({"configMapGenerator": [{"name": "config", "behavior": "replace"}]}, "manual"),
        ({"configMapGenerator": [{"name": "other", "behavior": "replace"}]}, "patched"),
        ({"replacements": [{"source": {"kind": "X"}, "targets": [TO_CONFIG]}]}, "manual"),
    ],
)
def test_new_objects_go_through_the_build(repo, settings, status):
    pools = {
        "address-pools": [{"name": "main", "protocol": "layer2", "addresses": ["192.0.2.0/28"]}]
    }
    config = manifest("v1", "ConfigMap", "config", "metallb-system", data={"config": dump(pools)})
    write(repo, {"a.yaml": config, "kustomization.yaml": {"resources": ["a.yaml"], **settings}})
    plan = repo.plan({"metallb": "0.13"}, {"kubernetes": "1.24", "metallb": "0.12.1"})
    assert only(plan, "metallb-config").status == status


@pytest.mark.parametrize(("labels", "count"), [({"commonLabels": {"app": "a"}}, 0), ({}, 1)])
def test_a_budget_is_said_to_protect_no_pod_only_if_a_build_leaves_it_so(repo, labels, count):
    spec = {"minAvailable": 1, "selector": {"matchLabels": {}}}
    plan = converted(repo, "policy/v1beta1", "PodDisruptionBudget", spec, labels, ("1.25", "1.24"))
    assert sum("protects no pod" in each.message for each in plan.findings) == count


@pytest.mark.parametrize(("later", "severity"), [("remove", "note"), ("test", "warning")])
def test_a_fault_that_a_later_overlay_takes_away_is_a_note(repo, later, severity):
    volumes = [{"name": "a", "hostPath": {"path": "/var/run/docker.sock"}}]

    def patches(op):
        operations = [{"op": op, "path": "/spec/volumes", "value": volumes}]
        return [{"target": {"kind": "Pod"}, "patch": json.dumps(operations)}]

    write(repo, BASE | {"base/a.yaml": manifest("v1", "Pod", "a", spec={"containers": []})})
    write(repo, {"b/kustomization.yaml": {"resources": ["../base"], "patches": patches("add")}})
    write(repo, {"c/kustomization.yaml": {"resources": ["../b"], "patches": patches(later)}})
    assert only(upgrade_plan.check(to={"kubernetes": "1.25"}), "docker-socket").severity == severity


@pytest.mark.parametrize("name", ["web", "w.b", "we[b]", "x|web", "webs?", ".*"])
def test_a_target_is_found_by_any_pattern_of_its_name(repo, name):
    patches = [{"target": {"name": name}, "patch": RENAME}]
    write(repo, BASE | {"prod/kustomization.yaml": {"resources": ["../base"], "patches": patches}})
    repo.migrate(*ROUTE)
    assert NEW_PATH in repo.read("prod/kustomization.yaml")


def test_no_ignore_pattern_hides_what_git_tracks(repo, monkeypatch):
    write(
        repo,
        {
            "secret.yaml": ingress(),
            "built/a.yaml": ingress(),
            "b.yaml": manifest("v1", "Service", "a"),
        },
    )
    repo.commit()
    write(repo, {".gitignore": "secret*\nbuilt/\n", "built/untracked.yaml": ingress()})
    result = upgrade_plan.check(to={"kubernetes": "1.22"})
    assert {each.file for each in result.findings} == {"secret.yaml", "built/a.yaml"}
    monkeypatch.setenv("PATH", os.devnull)
    (entry,) = upgrade_plan.check(to={"kubernetes": "1.22"}).unassessed
    assert "git did not say" in entry.reason


def test_a_stored_plan_without_codes_opens(repo):
    write(repo, BASE | {"broken.yaml": "a: ["})
    assert [each.code for each in repo.plan(*ROUTE, out=PLAN).unassessed] == ["unreadable-file"]
    stored = repo.root / PLAN / "plan.json"
    stored.write_text(stored.read_text().replace('"code": "unreadable-file",', ""))
    assert [each.code for each in upgrade_plan.apply(PLAN).plan.unassessed] == ["unrecorded"]
