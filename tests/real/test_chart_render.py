"""Stored charts under the real helm."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from compat.graph import UNKNOWN
from compat.versions import version
from planner.charts import helm_program
from planner.charts.masking import RANDOM
from planner.charts.render import Helm, ReleaseInput, RenderError, RenderLimitError, in_parallel
from tests.real.small_charts import KUBERNETES, chart_files, config_map, release, stored


@pytest.fixture
def helm(catalog):
    return Helm(catalog)


@pytest.fixture
def data(helm, tmp_path):
    def rendered(*lines, values=None, kubernetes=KUBERNETES, how=helm.render, **chart):
        chart = stored(tmp_path, chart_files(config_map(*lines), **chart))
        return how(chart, release(values or {}), kubernetes)[0].value["data"]

    return rendered


@pytest.mark.parametrize(
    ("kubernetes", "served"),
    [
        (version("1.20"), ["policy/v1beta1"]),
        (version("1.25"), ["policy/v1", "policy/v1/PodDisruptionBudget"]),
        (UNKNOWN, ["policy/v1", "policy/v1/PodDisruptionBudget"]),
    ],
)
def test_a_chart_is_told_the_apis_of_that_version(data, kubernetes, served):
    asked = ["policy/v1beta1", "policy/v1", "policy/v1/PodDisruptionBudget"]
    asked += ["monitoring.coreos.com/v1", "security.openshift.io/v1"]
    lines = (f'{api}: {{{{ .Capabilities.APIVersions.Has "{api}" }}}}' for api in asked)
    answers = data(*lines, kubernetes=kubernetes, kubeVersion="<1.10.0", description="🚢")
    assert [api for api in asked if answers[api]] == [*served, "monitoring.coreos.com/v1"]


def test_values_arrive_as_they_are(data):
    text = "ü 🚢 \x85 \u2028 \x7f / \\"
    sent = data("is: {{ .Values.text | b64enc | quote }}", values={"text": text})["is"]
    assert sent == "w7wg8J+aoiDChSDigKggfyAvIFw="


def test_what_differs_between_renders_is_masked_and_the_rest_is_not(data, helm):
    lines = (
        "password: {{ randAlpha 20 }}",
        'file: "user=shop\\ntoken={{ randAlpha 20 }}"',
        'time: "now is {{ now | unixEpoch }}"',
        'order: {{ keys .Values.map | join "" }}{{ len (keys (dict "now" 1)) -}}',
    )
    values = {"map": dict.fromkeys("hgfedcba", 1)}
    stable = data(*lines, values=values, how=helm.stable)
    assert (stable["password"], stable["file"]) == (RANDOM, f"user=shop\n{RANDOM}")
    assert stable["time"].startswith("now is 978")
    assert stable["order"] == "abcdefgh1"


def test_comments_and_strings_keep_their_words(data):
    lines = (
        "{{/* it sorts the keys */}}{{/* {{ now }} keys */}}",
        "raw: {{ `{{ now }} {{ keys . }}` | quote }}",
        'plain: now keys | {{ "}} now" }}',
    )
    rendered = data(*lines)
    assert (rendered["raw"], rendered["plain"]) == ("{{ now }} {{ keys . }}", "now keys | }} now")


def test_an_error_has_the_place_and_no_value(data):
    with pytest.raises(RenderError) as raised:
        data("a: {{ fail .Values.password }}", values={"password": "x/templates/planted.yaml:1"})
    assert raised.value.place == "templates/all.yaml:7"
    assert "planted" not in repr(raised.value)


def test_the_schema_is_checked_and_no_reference_is_followed(data):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        (thread := threading.Thread(target=server.serve_forever, args=(0.01,))).start()
        address = f"http://127.0.0.1:{server.server_port}/schema.json"
        properties = {"far": {"$ref": address}, "port": {"type": "integer"}}
        schema = {"$schema": address, "properties": properties}
        try:
            assert data(values={"far": 1, "port": 80}, schema=schema) == {"app": "shop"}
            with pytest.raises(RenderError, match=r"values\.schema\.json"):
                data(values={"port": "http"}, schema=schema)
        finally:
            server.shutdown()
            thread.join()
    assert asked == []


def test_no_name_is_looked_up_and_no_cluster_asked(data):
    lines = 'host: "{{ getHostByName "localhost" }}"', 'found: {{ lookup "v1" "Pod" "" "" | len }}'
    assert data(*lines) == {"app": "shop", "host": "", "found": 0}


def test_a_name_is_never_an_option(helm, tmp_path):
    chart = stored(tmp_path, chart_files(config_map(name="{{ .Release.Name }}")))
    objects = helm.render(chart, ReleaseInput("--debug", "${NAMESPACE}", {}), KUBERNETES)
    assert objects[0].value["metadata"]["name"] == "release"


def test_too_much_output_is_stopped(data, monkeypatch):
    monkeypatch.setattr(helm_program, "_MOST_BYTES", 2**24)
    with pytest.raises(RenderLimitError):
        data('a: {{ repeat 17000000 "a" }}')


def test_a_render_that_does_not_end_is_stopped(data, monkeypatch):
    monkeypatch.setattr(helm_program, "_SECONDS", 0.3)
    with pytest.raises(RenderLimitError):
        data("a: {{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}")


def test_no_more_helms_run_than_there_are_cores(helm, tmp_path, monkeypatch):
    running, counts, run = [], [], helm_program.run_program

    def counted(*arguments, **options):
        running.append(None)
        counts.append(len(running))
        try:
            return run(*arguments, **options)
        finally:
            running.pop()

    monkeypatch.setattr(helm_program, "run_program", counted)
    chart = stored(tmp_path, chart_files(config_map()))

    def caller(_):
        return in_parallel(lambda _: helm.render(chart, release({}), KUBERNETES), range(3))

    in_parallel(caller, range(2))
    assert helm.renders == 6
    assert max(counts) <= helm_program.CORES


def test_the_summary_has_hooks_and_crds_but_no_tests_and_is_kept(catalog, helm, tmp_path):
    def hook(kind, event):
        notes = f"metadata: {{name: a, annotations: {{helm.sh/hook: {event}}}}}"
        return f"apiVersion: batch/v1\nkind: {kind}\n{notes}\n"

    files = chart_files(hook("Job", "pre-upgrade") + "---\n" + hook("CronJob", "test"))
    files["crds/a.yaml"] = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
    chart, given = stored(tmp_path, files), release({"password": "planted"})
    summary = helm.summary(chart, given, KUBERNETES)
    assert summary.apis == ("apiextensions.k8s.io/v1 CustomResourceDefinition", "batch/v1 Job")

    again = Helm(catalog)
    assert (again.summary(chart, given, KUBERNETES), again.renders) == (summary, 0)
    again.summary(chart, release({"password": "other"}), KUBERNETES)
    again.summary(chart, given, version("1.31"))
    assert again.renders == 2


def test_a_cached_name_cannot_be_guessed_without_the_salt(catalog, tmp_path, monkeypatch):
    chart = stored(tmp_path, chart_files(config_map()))
    for user in ("one", "two"):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / user))
        Helm(catalog).summary(chart, release({"pin": "1234"}), KUBERNETES)
        assert (tmp_path / user / "upgrade-plan/cache-salt").stat().st_mode & 0o077 == 0
    assert len(list((tmp_path / "cache/upgrade-plan/renders").iterdir())) == 2
