"""Which values an upgrade of a chart breaks, as the real helm tells."""

import random

import pytest

from migrations.documents.values import dotted
from planner.charts.compare import compare_values
from planner.charts.render import Helm
from planner.charts.values import bench
from tests.real.small_charts import KUBERNETES, chart_files, config_map, release, shows, stored


@pytest.fixture
def helm(catalog):
    return Helm(catalog)


@pytest.fixture
def compare(helm, tmp_path):
    def verdict(old, new, values, helm=helm):
        charts = [stored(tmp_path, chart_files(e) if isinstance(e, str) else e) for e in (old, new)]
        found = compare_values(helm, *charts, release(values), KUBERNETES)
        if found.accepted is not None and helm.renders:
            assert helm.render(charts[1], release(found.accepted), KUBERNETES)
        return found

    return verdict


def outcomes(verdict):
    return {dotted(each.path): each.outcome for each in verdict.broken}


def refuses(condition, message="This value is gone now"):
    return f'{{{{- if {condition} }}}}{{{{ fail "{message}" }}}}{{{{ end }}}}\n'


def test_a_renamed_value_is_ignored_and_one_that_was_never_read_is_not(compare):
    values = {"metrics": {"port": 9200}, "size": 3, "neverRead": True}
    defaults = {"metrics": {"service": {"port": 1}}, "admin": {"port": 2}}
    new = chart_files(shows("metrics.service.port", "size"), defaults)
    verdict = compare(shows("metrics.port", "size"), new, values)
    assert outcomes(verdict) == {"metrics.port": "ignored"}
    assert verdict.broken[0].likely == ("metrics", "service", "port")
    assert (verdict.accepted, verdict.failure, verdict.unjudged) == (values, "", [])


def test_a_key_with_a_similar_name_and_another_effect_is_no_guess(compare):
    new = chart_files(config_map("other: {{ .Values.admin.port }}"), {"admin": {"port": 2}})
    verdict = compare(shows("metrics.port"), new, {"metrics": {"port": 9200}})
    assert [each.likely for each in verdict.broken] == [None]


@pytest.mark.parametrize(("new", "is_retired"), [("", True), ("policy: strict", False)])
def test_a_switch_that_is_off_matters_only_if_its_feature_comes_on(compare, new, is_retired):
    old = config_map("size: a", "{{ if .Values.psp }}policy: strict{{ end }}")
    verdict = compare(old, config_map("size: a", new), {"psp": False})
    assert [(each.path, each.is_retired) for each in verdict.broken] == [(("psp",), is_retired)]


def test_a_value_that_equals_the_default_or_takes_one_away_is_judged(compare):
    old = chart_files(shows("size", "user"), {"size": 3, "user": 1000})
    verdict = compare(old, config_map(), {"size": 3, "user": None})
    assert outcomes(verdict) == {"size": "ignored", "user": "ignored"}


def test_random_output_checksums_and_a_copy_of_all_values_hide_nothing(compare):
    noise = (
        "password: {{ randAlpha 9 }}",
        "time: {{ now.UnixNano | quote }}",
        "all: {{ toYaml .Values | quote }}",
        "short: {{ toJson .Values | sha256sum | trunc 12 | quote }}",
    )
    new = config_map(*noise).replace(
        "metadata:", "metadata:\n  annotations:\n    sum: a{{ toJson .Values.log | sha256sum }}"
    )
    old = config_map("level: {{ .Values.log.level }}", "is: {{ if .Values.debug }}a{{ end }}")
    verdict = compare(old, new, {"log": {"level": "info"}, "debug": True})
    assert outcomes(verdict) == {"debug": "ignored", "log.level": "ignored"}


def test_a_value_that_goes_only_into_a_salted_hash_is_unjudged(compare):
    new = config_map('auth: {{ htpasswd "admin" .Values.password | quote }}')
    verdict = compare(
        shows("password"), chart_files(new, {"password": "a"}), {"password": "planted"}
    )
    assert (verdict.broken, verdict.unjudged) == ([], [("password",)])


def test_a_value_in_the_else_of_a_condition_still_works(compare):
    new = config_map('mode: {{ if eq .Values.mode "fast" }}fast{{ else }}safe{{ end }}')
    verdict = compare(shows("mode"), chart_files(new, {"mode": "safe"}), {"mode": "safe"})
    assert (verdict.broken, verdict.unjudged) == ([], [])


def test_a_value_is_ignored_although_its_mapping_is_a_switch(compare):
    new = config_map("on: {{ if .Values.metrics }}a{{ end }}")
    verdict = compare(shows("metrics.port"), new, {"metrics": {"port": 9200}})
    assert outcomes(verdict) == {"metrics.port": "ignored"}


def test_a_list_is_one_value_and_its_lost_field_is_named(compare):
    entries = "{{ range .Values.hosts }}{{ .name }}-{{ .%s }}{{ end }}"
    old, new = (config_map("hosts: " + entries % key) for key in ("service", "backend"))
    (broken,) = compare(old, new, {"hosts": [{"name": "a", "service": "b"}]}).broken
    assert (broken.path, broken.outcome) == (("hosts",), "ignored")
    assert "[0].service" in broken.detail


def test_a_switch_whose_default_changed_is_named(compare):
    template = config_map("rule: {{ if .Values.ui.enabled }}{{ .Values.ui.rule }}{{ end }}")
    old, new = (chart_files(template, {"ui": {"enabled": each}}) for each in (True, False))
    (broken,) = compare(old, new, {"ui": {"rule": "a"}}).broken
    assert "only if ui.enabled is true" in broken.detail


def test_a_value_behind_a_renamed_switch_says_so(compare):
    template = config_map("size: {{ if .Values.%s }}{{ .Values.size }}{{ end }}")
    verdict = compare(template % "useCache", template % "cache", {"useCache": True, "size": 3})
    size, switch = verdict.broken
    assert "depends on another value" in size.detail
    assert switch.likely == ("cache",)


def test_each_refusal_is_found_and_hides_nothing(compare):
    paths = ("a.old", "a.fine", "b.old", "dropped", "mode")
    new = (
        refuses("not .Values.mode", "The mode has to be set")
        + refuses("(.Values.a).old")
        + '{{- with (.Values.b).old }}{{ fail (printf "We do not take %s now" .) }}{{ end }}\n'
        + shows("a.fine", "mode")
    )
    values = {"a": {"old": 1, "fine": 2}, "b": {"old": "planted"}, "dropped": 4, "mode": "x"}
    old = "---\n".join(shows(each, name=f"n{n}") for n, each in enumerate(paths))
    verdict = compare(old, new, values)
    assert outcomes(verdict) == {"a.old": "template", "b.old": "template", "dropped": "ignored"}
    assert verdict.accepted == {"a": {"fine": 2}, "dropped": 4, "mode": "x"}
    assert "templates/all.yaml:2" in verdict.broken[0].detail
    assert "We do not take ... now" in verdict.broken[1].detail
    assert "planted" not in repr(verdict.broken)


@pytest.mark.parametrize("use", ["{{ range .Values.web.hosts }}{{ .name }}{{ end }}", "%s"])
def test_the_value_of_the_wrong_form_is_blamed_and_not_its_switch(compare, use):
    use = use.replace("%s", "{{ toYaml .Values.web.hosts }}")  # this one makes invalid YAML
    template = config_map("hosts: {{ if (.Values.web).enabled }}%s{{ end }}")
    values = {"web": {"enabled": True, "hosts": ["a", "b"]}}
    verdict = compare(template % "{{ .Values.web.hosts }}", template % use, values)
    assert outcomes(verdict) == {"web.hosts": "template"}


def test_the_charts_words_are_left_out_if_they_name_a_value_that_works(compare):
    new = refuses(".Values.old", "Put this next to log.level now") + shows("log.level")
    (broken,) = compare(shows("old", "log.level"), new, {"old": 1, "log": {"level": "a"}}).broken
    assert "log.level" not in broken.detail


def test_all_that_the_schema_refuses_is_found_without_the_values(compare):
    properties = {
        "size": {"type": "string"},
        "mode": {"enum": ["fast", "safe"]},
        "port": {"type": "integer"},
        "fine": {"pattern": r"^\p{L}+$"},
        "log": {"oneOf": [{"type": "string"}, {"type": "object", "additionalProperties": False}]},
    }
    schema = {"properties": properties, "additionalProperties": False}
    values = {"size": 1, "mode": "planted", "port": "${PORT}", "fine": "ü", "neverRead": 1}
    values |= {"log": {"level": "a"}}
    template = shows("size", "mode", "port", "fine")
    verdict = compare(template, chart_files(template, schema=schema), values)
    assert outcomes(verdict) == dict.fromkeys(["log.level", "mode", "neverRead", "size"], "schema")
    assert verdict.accepted == {"port": "${PORT}", "fine": "ü"}
    assert verdict.unjudged == [("port",)]
    assert "planted" not in repr(verdict)


def test_a_value_under_a_schema_that_is_elsewhere_is_unjudged(compare):
    schema = {"properties": {"far": {"$ref": "other.json#/far"}}}
    template = shows("far", "near")
    verdict = compare(template, chart_files(template, schema=schema), {"far": 1, "near": 2})
    assert (verdict.broken, verdict.unjudged) == ([], [("far",)])


NEEDS_TOKEN = config_map('token: {{ required "It needs a token" .Values.token }}') + "---\n"


@pytest.mark.parametrize(
    "new",
    [chart_files(NEEDS_TOKEN), chart_files(config_map(), schema={"required": ["token"]})],
    ids=["template", "schema"],
)
def test_a_value_that_only_the_new_chart_needs_is_named(compare, new):
    verdict = compare(shows("size"), new, {"size": 3})
    assert "needs a value for token" in verdict.failure
    assert outcomes(verdict) == {"size": "ignored"}


def test_a_value_that_both_charts_need_is_taken_to_be_in_a_secret(compare):
    verdict = compare(NEEDS_TOKEN + shows("size", name="b"), NEEDS_TOKEN, {"size": 3})
    assert (verdict.failure, verdict.stand_ins) == ("", [("token",)])
    assert outcomes(verdict) == {"size": "ignored"}


def test_a_switch_that_now_needs_another_value_is_refused(compare):
    new = config_map() + "{{ if .Values.tls }}\n---\n" + NEEDS_TOKEN + "{{ end }}"
    (broken,) = compare(shows("tls"), new, {"tls": True}).broken
    assert (broken.path, broken.outcome) == (("tls",), "template")
    assert "needs token" in broken.detail


def test_what_cannot_be_told_without_the_old_chart_is_unjudged(compare):
    verdict = compare(refuses("true"), shows("fine"), {"fine": 1, "other": 2})
    assert (verdict.broken, verdict.unjudged) == ([], [("other",)])


def test_a_chart_that_never_renders_leaves_all_unjudged(compare):
    verdict = compare(shows("size"), refuses("true"), {"size": 1})
    assert "templates/all.yaml:1" in verdict.failure
    assert (verdict.accepted, verdict.unjudged) == (None, [("size",)])


def test_past_the_limit_on_renders_the_rest_is_unjudged(compare, monkeypatch):
    monkeypatch.setattr(bench, "MOST_RENDERS", 3)
    verdict = compare(shows("size"), config_map(), {"size": 1})
    assert (verdict.broken, verdict.unjudged) == ([], [("size",)])


def test_subcharts_with_aliases_conditions_globals_and_schemas(compare):
    def umbrella(template, schema=None):
        uses = [
            {"name": "db", "version": "1.0.0", "alias": alias, "condition": f"{alias}.enabled"}
            for alias in ("main", "spare")
        ]
        inner = chart_files(template, schema=schema, name="db", under="charts/db/")
        return chart_files(config_map(), dependencies=uses) | inner

    old = umbrella(shows("size", "user", "port", "global.zone", "global.region"))
    new = umbrella(shows("size", "global.zone"), {"properties": {"port": {"type": "string"}}})
    values = {
        "global": {"zone": "a", "region": "b"},
        "main": {"enabled": True, "size": 1, "user": "c", "port": 5},
        "spare": {"enabled": False, "user": "d", "port": 6},
    }
    assert outcomes(compare(old, new, values)) == {
        "global.region": "ignored",
        "main.port": "schema",
        "main.user": "ignored",
    }


def test_a_library_chart_whose_schema_the_chart_refers_to(compare):
    address = "https://charts.example.com/common/values.schema.json"

    def app(key, schema):
        library = chart_files(schema=schema, name="common", under="charts/common/", type="library")
        body = config_map(f"a: {{{{ range .Values.apps }}}}{{{{ .{key} }}}}{{{{ end }}}}")
        library["charts/common/templates/_all.tpl"] = f'{{{{ define "all" }}}}{body}{{{{ end }}}}'
        return chart_files('{{ include "all" . }}', schema=schema and {"$ref": address}) | library

    new = app("picture", {"$id": address, "properties": {"account": False}})
    verdict = compare(app("image", None), new, {"apps": {"a": {"image": "b"}}, "account": 1})
    assert outcomes(verdict) == {"account": "schema", "apps.a.image": "ignored"}
    assert verdict.unjudged == []


def test_200_values_take_at_most_100_renders(compare, helm):
    kinds = ["text"] * 100 + [7] * 40 + [True] * 30 + [False] * 30
    random.Random(1).shuffle(kinds)
    values = {f"key{n}": each for n, each in enumerate(kinds)}
    lost = random.Random(2).sample(sorted(values), 12)

    def line(key):
        if isinstance(values[key], bool):
            return f"{key}: {{{{ if .Values.{key} }}}}a{{{{ end }}}}"
        return f"{key}: {{{{ .Values.{key} }}}}"

    old, new = (config_map(*(line(e) for e in values if e not in gone)) for gone in ([], lost))
    verdict = compare(old, new, values)
    assert (outcomes(verdict), verdict.unjudged) == (dict.fromkeys(lost, "ignored"), [])
    assert helm.renders <= 100


def test_a_second_run_renders_nothing_and_the_cache_has_no_text_of_the_users(
    compare, catalog, tmp_path
):
    old, new = (config_map(f"{{{{- toYaml .Values.{e} | nindent 2 }}}}") for e in ("env", "podEnv"))
    values = {"env": {"PLANTED_KEY": "planted-value"}}
    new = chart_files(new, {"podEnv": {"a": "b"}})
    first = compare(old, new, values)
    assert outcomes(first) == {"env.PLANTED_KEY": "ignored"}
    assert compare(old, new, values, again := Helm(catalog)) == first
    assert again.renders == 0
    kept = [each.read_text() for each in (tmp_path / "cache").rglob("*.json")]
    assert kept
    assert "planted" not in str(kept).lower()


def test_a_cache_that_cannot_be_written_lasts_for_the_run(compare, helm, tmp_path):
    (tmp_path / "cache").write_text("a file, where a directory is needed")
    first = compare(shows("size"), config_map(), {"size": 1})
    renders = helm.renders
    assert outcomes(first) == {"size": "ignored"}
    assert compare(shows("size"), config_map(), {"size": 1}) == first
    assert helm.renders == renders + 1  # the fixture's own
