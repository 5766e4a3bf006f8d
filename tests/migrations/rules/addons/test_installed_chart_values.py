"""The values of a chart that the files install, with no chart at hand."""

import pytest
import yaml

import upgrade_plan
from tests import charts
from tests.support import found, only

TRAEFIK = "https://traefik.github.io/charts"
OLD = {"service": {"type": "NodePort"}}
NEW = {"service": {"spec": {"type": "NodePort"}}}
START = {"kubernetes": "1.33"}


def release(name="traefik", version="39.0.0", url=TRAEFIK, chart="traefik", **spec):
    reference = {"kind": "HelmRepository", "name": f"{name}-charts"}
    pin = {"spec": {"chart": chart, "version": version, "sourceRef": reference}}
    source = charts.source("HelmRepository", f"{name}-charts", url=url)
    return charts.dump(charts.release(name, chart=pin, **spec), source)


def spec_in(repo, file="release.yaml"):
    return next(yaml.safe_load_all(repo.read(file)))["spec"]


def plan_of(repo, to="40.0.0", chart="traefik"):
    return repo.plan({f"chart/{chart}": to}, START)


def migrated(repo, to="40.0.0", chart="traefik"):
    plan = repo.plan({f"chart/{chart}": to}, START, out="plan")
    upgrade_plan.apply("plan", all_steps=True)
    return plan


def overlay(patch):
    target = {"kind": "HelmRelease"}
    return {"resources": ["../base"], "patches": [{"target": target, "patch": charts.dump(patch)}]}


def write_base(repo, **overlays):
    base = {"base/release.yaml": release(values=OLD)}
    base["base/kustomization.yaml"] = {"resources": ["release.yaml"]}
    charts.write(repo, base | {f"{name}/kustomization.yaml": e for name, e in overlays.items()})


def helmfile(*releases):
    entries = [{"chart": "traefik/traefik", "version": "39.0.0"} | each for each in releases]
    return {"repositories": [{"name": "traefik", "url": TRAEFIK}], "releases": entries}


def test_a_rename_lands_in_the_step_that_moves_the_chart(repo):
    repo.write("release.yaml", release(values=OLD))

    plan = migrated(repo)

    finding = only(plan, "chart-value")
    assert spec_in(repo)["values"] == NEW
    assert (finding.status, finding.step) == ("patched", len(plan.steps))
    assert finding.message.startswith("The chart traefik becomes 40.0.0, which no longer reads")


def test_a_default_and_a_list_are_patched_together(repo):
    values = {"configuration": {"provider": "aws", "backupStorageLocation": {"bucket": "a"}}}
    url = "https://vmware-tanzu.github.io/helm-charts"
    repo.write("release.yaml", release("velero", "3.1.6", url, "velero", values=values))

    migrated(repo, "4.0.2", "velero")

    assert spec_in(repo)["values"]["configuration"] == {
        "backupStorageLocation": [{"bucket": "a", "provider": "aws"}],
        "volumeSnapshotLocation": [{"provider": "aws"}],
    }


def test_a_value_moves_in_every_file_that_sets_it(repo):
    files = {"a.yaml": OLD, "b.yaml": {"service": {"type": "ClusterIP"}}}
    charts.write(repo, files | {"helmfile.yaml": helmfile({"name": "a", "values": list(files)})})

    plan = migrated(repo)

    assert only(plan, "chart-value").status == "patched"
    assert yaml.safe_load(repo.read("a.yaml")) == NEW
    assert yaml.safe_load(repo.read("b.yaml")) == {"service": {"spec": {"type": "ClusterIP"}}}


def test_a_value_moves_in_a_base_and_in_each_overlay(repo):
    patch = charts.release("traefik", values={"service": {"type": "ClusterIP"}})
    write_base(repo, prod=overlay(patch), test=overlay(patch))

    plan = migrated(repo)

    assert {each.status for each in found(plan, "chart-value")} == {"patched"}
    assert spec_in(repo, "base/release.yaml")["values"] == NEW
    for name in ("prod", "test"):
        patch = yaml.safe_load(repo.read(f"{name}/kustomization.yaml"))["patches"][0]["patch"]
        assert yaml.safe_load(patch)["spec"]["values"]["service"] == {"spec": {"type": "ClusterIP"}}


@pytest.mark.parametrize("op", ["replace", "remove"])
def test_a_value_that_a_json_patch_names_is_left_to_a_person(repo, op):
    patch = [{"op": op, "path": "/spec/values/service/type", "value": "ClusterIP"}]
    write_base(repo, prod=overlay(patch), test={"resources": ["../base"]})

    assert {each.status for each in found(plan_of(repo), "chart-value")} == {"manual"}


def test_a_base_that_an_overlay_runs_on_another_version_is_not_patched(repo):
    patch = charts.release("traefik", chart={"spec": {"version": "38.0.2"}})
    write_base(repo, prod=overlay(patch), test={"resources": ["../base"]})

    assert {each.status for each in found(plan_of(repo), "chart-value")} == {"manual"}


def test_values_that_a_release_on_another_version_shares_are_not_patched(repo):
    entries = [{"name": name, "values": ["shared.yaml"]} for name in ("inner", "outer")]
    charts.write(repo, {"shared.yaml": OLD, "helmfile.yaml": helmfile(*entries)})

    finding = found(plan_of(repo), "chart-value")[0]

    assert (finding.status, finding.file) == ("manual", "shared.yaml")
    assert "gets these values too" in finding.remedy


def test_a_parameter_is_named_and_not_patched(repo):
    helm = {"valuesObject": OLD, "parameters": [{"name": "service.type", "value": "ClusterIP"}]}
    source = {"repoURL": TRAEFIK, "chart": "traefik", "targetRevision": "39.0.0", "helm": helm}
    charts.write(repo, {"app.yaml": charts.application(source=source)})

    finding = only(plan_of(repo), "chart-value")

    assert (finding.status, finding.severity) == ("manual", "blocker")
    assert "set by a parameter" in finding.remedy


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"b.yaml": {"configuration": {"backupStorageLocation": {"prefix": "b"}}}}, "several"),
        ({}, "were not read"),
    ],
)
def test_a_mapping_from_several_sources_does_not_become_a_list(repo, files, words):
    values = {"configuration": {"backupStorageLocation": {"provider": "aws", "bucket": "a"}}}
    entry = {"name": "a", "chart": "vmware-tanzu/velero", "version": "3.1.6"}
    entry["values"] = ["a.yaml", "b.yaml"]
    charts.write(repo, files | {"a.yaml": values, "helmfile.yaml": {"releases": [entry]}})

    finding = only(plan_of(repo, "4.0.2", "velero"), "chart-value")

    assert finding.status == "manual"
    assert words in finding.remedy


def test_a_chart_from_an_unknown_repository_gets_a_warning_and_no_patch(repo):
    repo.write("release.yaml", release("edge", url="https://mirror.example.com", values=OLD))

    finding = only(plan_of(repo), "chart-value")

    assert (finding.status, finding.severity) == ("manual", "warning")
    assert "may be a different chart" in finding.message


@pytest.mark.parametrize(
    ("url", "version"),
    [("https://charts.bitnami.com/bitnami", "39.0.0"), ("https://mirror.example.com", "40.0.0")],
)
def test_what_is_likely_another_chart_is_left_alone(repo, url, version):
    repo.write("release.yaml", release("edge", version, url, values=OLD))

    assert found(plan_of(repo, "40.1.0"), "chart-value") == []


def test_beyond_the_versions_that_were_proven_a_rename_is_only_named(repo):
    repo.write("release.yaml", release(version="10.0.0", values=OLD))

    finding = only(upgrade_plan.check(to={"chart/traefik": "40.0.0"}, from_=START), "chart-value")

    assert (finding.status, finding.severity) == ("manual", "blocker")
    assert "Move it to service.spec.type. The patch was only tested on" in finding.remedy


def test_a_key_that_a_new_schema_refuses_is_named_at_its_line(repo):
    text = charts.dump(charts.release(chart=charts.chart("v1.15.3"), values={"replicaCuont": 2}))
    repo.write("release.yaml", text)

    finding = only(repo.plan({"cert-manager": "v1.16.1"}, {"kubernetes": "1.30"}), "chart-value")

    assert "replicaCuont" in text.splitlines()[finding.line - 1]
    assert (finding.status, finding.severity) == ("manual", "blocker")
    assert finding.remedy.endswith("or write replicaCount.")


def write_umbrella(repo, files):
    about = charts.umbrella(name="traefik", repository=TRAEFIK, version="39.0.0", alias="edge")
    own = {"Chart.yaml": about, "values.yaml": {"edge": OLD}} | files
    charts.write(repo, {f"gate/{name}": content for name, content in own.items()})


def statuses(plan):
    return {(e.file, e.status, e.severity) for e in found(plan, "chart-value")}


@pytest.mark.parametrize(
    ("expression", "status"),
    [
        (".Values.edge.service.type", "manual"),
        ("toYaml $.Values.edge.service", "manual"),
        ('index .Values "edge" "service" "type"', "manual"),
        (".Subcharts.edge.Values.service.type", "manual"),
        (".Values.edge.service.annotations", "patched"),
        (".Values.service.type", "patched"),
        ('index .Values "other"', "patched"),
        ('include "traefik.fullname" .Subcharts.edge', "patched"),
        ("/* .Values.edge.service.type */", "patched"),
    ],
)
def test_a_value_that_the_umbrella_chart_reads_is_not_moved(repo, expression, status):
    write_umbrella(repo, {"templates/_own.tpl": "{{ " + expression + " }}\n"})

    assert ("gate/values.yaml", status, "blocker") in statuses(plan_of(repo))


def test_a_default_that_the_umbrella_chart_reads_is_named(repo):
    template = "{{ .Values.edge.service.type }}\n"
    write_umbrella(repo, {"templates/_own.tpl": template, "values.yaml": {"edge": {}}})

    assert "gate/templates/_own.tpl reads" in only(plan_of(repo), "chart-value").message


def test_a_value_that_another_value_reads_is_not_moved(repo):
    labels = {"commonLabels": {"exposed": "{{ .Values.service.type }}"}}
    repo.write("release.yaml", release(values=OLD | labels))

    assert only(plan_of(repo), "chart-value").status == "manual"


def test_each_environment_of_an_umbrella_chart_is_patched_or_named(repo):
    names = ("envs/eu/test/values.yaml", "sites/north.yaml")
    write_umbrella(repo, {name: {"edge": OLD} for name in names})

    assert ("gate/sites/north.yaml", "manual", "blocker") in statuses(migrated(repo))
    assert [yaml.safe_load(repo.read(f"gate/{e}"))["edge"] for e in names] == [NEW, OLD]


def test_a_file_that_a_templated_name_may_mean_is_named_and_not_patched(repo):
    entry = {"name": "a", "values": ["stages/{{ .Environment.Name }}.yaml"]}
    other = {"name": "b", "chart": "traefik/other", "values": ["stages/other.yaml"]}
    files = {"stages/live.yaml": OLD, "stages/test.yaml": NEW, "stages/other.yaml": OLD}
    charts.write(repo, files | {"helmfile.yaml": helmfile(entry, other)})

    assert statuses(plan_of(repo)) == {("stages/live.yaml", "manual", "blocker")}


def test_a_patch_says_which_values_it_does_not_cover(repo):
    unread = [{"kind": "Secret", "name": "more"}]
    repo.write("release.yaml", release(values=OLD, valuesFrom=unread))

    plan = plan_of(repo)

    (warning,) = (each for each in found(plan, "chart-value") if each.status == "manual")
    assert "does not cover the Secret more" in warning.message
    assert "unread-values" in [each.code for each in plan.unassessed]


@pytest.mark.parametrize("empty", [None, {}])
def test_an_empty_value_whose_key_the_schema_refuses_is_named(repo, empty):
    repo.write("release.yaml", release(version="38.0.2", values={"ports": {"web": {"tls": empty}}}))

    assert statuses(plan_of(repo, "39.0.0")) == {("release.yaml", "manual", "blocker")}


def test_a_command_has_the_version_of_the_program_and_not_of_its_chart(repo):
    repo.write("release.yaml", release(version="39.0.7"))

    remedy = only(plan_of(repo, "40.1.0"), "required-before").remedy

    assert "/traefik/v3.7.1/docs/" in remedy
