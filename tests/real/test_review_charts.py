"""The rendered before and after of a chart step, with the real helm and real keys."""

import base64
import hashlib
import json
import shutil
from pathlib import Path
from urllib.parse import quote_plus

import pytest

import upgrade_plan
from planner.on_progress import silent
from planner.review.rendered import render_step
from tests.chart_files import chart_files, unpacked
from tests.charts import dump, manifest, release, source
from tests.estates import flux_estate, flux_release
from tests.real.chart_servers import ChartRepository
from tests.tui.driving import drive, opening, resuming
from tui.views.rendered import diff_of, object_page

URL = "https://charts.example.com"
TO_TWO = {"chart/shop": "2.0.0"}
LABELS = '{helm.sh/chart: "shop-{{ .Chart.Version }}", app: shop}'
WORKLOAD = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, labels: LABELS}
spec:
  template:
    metadata:
      annotations: {nonce: {{ randAlphaNum 12 | quote }} }
    spec:
      containers:
        - name: shop
          image: "shop:{{ .Chart.Version }}"
          args: ["--port={{ PORT | default 9100 }}", "--replicas={{ .Values.replicas }}"]
""".replace("LABELS", LABELS)


def named(kind, name, rest=""):
    return f"apiVersion: v1\nkind: {kind}\nmetadata: {{name: {name}, labels: {LABELS} }}\n{rest}"


def shop(version, **templates):
    port = "(.Values.metrics).port" if version < "2" else "(.Values.monitoring).port"
    templates = {"map": WORKLOAD.replace("PORT", port)} | templates
    return chart_files("shop", version, {f"templates/{n}.yaml": t for n, t in templates.items()})


def given(*charts):
    for number, files in enumerate(charts):
        unpacked(Path(f"../charts/{number}"), files)
    return [Path("../charts")]


def install(repo, values, *more, name="shop", version="1.0.0", url=URL, **spec):
    reference = {"kind": "HelmRepository", "name": "example"}
    chart = {"spec": {"chart": name, "version": version, "sourceRef": reference}}
    own = release(name, "shop", chart=chart, values=values, **spec)
    repo.write("shop.yaml", dump(source("HelmRepository", "example", "shop", url=url), own, *more))


def pages(review, number=1):
    """All that the screen can show of a step."""
    rendered = render_step(review, review.chart_steps(), review.plan.steps[number - 1], silent)
    assert rendered.problem == ""
    (only,) = rendered.releases
    changed = [each for each in only.pairs if each.outcome not in ("same", "relabelled")]
    lines = [line for each in changed for line in object_page(each, diff_of(each), 200, False)]
    shown = [(each() if callable(each) else each).plain for each in lines]
    return " ".join(" ".join([only.title, *only.caveats, *shown]).split())


def test_a_step_is_shown_object_by_object(repo):
    install(repo, {"metrics": {"port": 9200}})
    same = named("Service", "shop")
    old = shop("1.0.0", a=same, b=named("ConfigMap", "old"))
    charts = given(old, shop("2.0.0", a=same, b=named("ConfigMap", "new")))

    async def script(ui):
        await ui.press("v")
        assert "rendered" not in ui.screen
        await ui.press("j", "v")
        assert "4 objects: 1 removed, 1 added, 1 changed and 1 with only new version" in ui.prose
        for row in ("- ConfigMap old", "+ ConfigMap new", "~ Deployment shop"):
            assert row in ui.screen
        await ui.press("G")
        assert "- - --port=9200" in ui.prose
        assert "+ - --port=9100" in ui.prose
        assert "helm.sh/chart" not in ui.screen
        assert "nonce" not in ui.screen
        await ui.press("s")
        assert any("9200" in line and "9100" in line for line in ui.screen.split("\n"))
        await ui.press("escape", "w", "y")

    drive(opening(TO_TWO, "1.30", "../plan", charts=charts), script, (130, 30))
    written = [each.read_bytes() for each in Path("../plan").rglob("*") if each.is_file()]
    assert written
    assert not any(b"--port" in each for each in written)


def test_a_version_label_stays_where_it_must_not_change(repo):
    install(repo, {})
    spec = f"spec:\n  selector: {{matchLabels: {LABELS} }}\n"
    spec += f"  volumeClaimTemplates: [{{metadata: {{labels: {LABELS} }} }}]\n"
    charts = given(*(shop(v, a=named("StatefulSet", "db", spec)) for v in ("1.0.0", "2.0.0")))
    assert pages(opening(TO_TWO, "1.30", charts=charts)(silent)).count("chart: shop-2.0.0") == 2


def test_what_the_new_chart_refuses_is_left_out_and_named(repo):
    install(repo, {"replicas": 3, "legacy": True, "size": "big"})
    schema = {"properties": {"size": {"type": "integer"}}}
    new = shop("2.0.0", a='{{ if .Values.legacy }}{{ fail "gone" }}{{ end }}')
    charts = given(shop("1.0.0"), new | {"values.schema.json": json.dumps(schema).encode()})
    shown = pages(opening(TO_TWO, "1.30", charts=charts)(silent))
    assert "The chart shop 2.0.0 refuses legacy and size, so Helm would fail." in shown
    assert shown.count("--replicas=3") == 1  # on a line that both have


def test_a_value_from_an_unread_secret_gets_a_stand_in(repo):
    install(repo, {}, valuesFrom=[{"kind": "Secret", "name": "elsewhere"}])
    needs = named("ConfigMap", "a", 'data: {a: {{ required "set owner" .Values.owner }} }')
    charts = given(shop("1.0.0", a=needs), shop("2.0.0", a=needs))
    shown = pages(opening(TO_TWO, "1.30", charts=charts)(silent))
    assert "The chart shop 1.0.0 needs a value for owner." in shown
    assert "The values from the Secret elsewhere were not read" in shown
    assert "+ image: shop:2.0.0" in shown


LEAKS = """\
data:
  plain: {{ .Values.password | quote }}
  packed: {{ .Values.password | b64enc }}
  joined: {{ printf "reader:%s" .Values.password | b64enc }}
  hashed: {{ .Values.password | sha256sum }}
  url: "postgres://db/shop?sslmode={{ .Values.password | urlquery }}"
  loud: {{ .Values.motto | upper | quote }}
  cut: {{ .Values.motto | trunc 9 | quote }}
  unpacked: {{ .Values.blob | b64dec | quote }}
  number: "{{ .Values.pin }}"
  {{ .Values.motto }}: as a key
  kept: {{ .Values.db.host }}
  json: {{ .Values.extra | toJson | quote }}
  mode: {{ if eq .Values.flavour "sweet" }}sugar{{ else }}salt{{ end }}
  host: {{ .Values.host }}
  app.ini: |
    {{- tpl .Values.config . | nindent 4 }}
  markup: "[bold red]x[/] \\e[2J"
---
apiVersion: v1
kind: Secret
metadata: {name: {{ .Values.motto }} }
stringData: {fixed: planted-by-the-chart}
"""
PASSWORD = "p@ss/planted w0rd"


@pytest.mark.parametrize("is_fussy", [False, True], ids=["any value", "one value"])
def test_no_secret_is_shown_in_any_form(repo, is_fussy):
    def packed(text):
        return base64.b64encode(text.encode()).decode()

    values = {
        "password": PASSWORD,
        "motto": "planted-motto",
        "blob": packed("planted-blob"),
        "pin": 73519246,
        "extra": {"env": [{"name": "A", "value": 'planted "env"'}], "args": ["--a=planted-arg"]},
        "flavour": "sweet",
        "host": "shop.example.com",
        "config": 'name = {{ .Release.Name }}\nx = planted-ini\ny = {{ "planted-tpl" | b64enc }}',
    }
    data = {"values.yaml": "db: {host: planted-host}\n"}
    secret = manifest("v1", "Secret", "more", "shop", stringData=data)
    install(repo, values, secret, valuesFrom=[{"kind": "Secret", "name": "more"}])
    check = '{{ if not (hasSuffix "otto" .Values.motto) }}{{ fail "no" }}{{ end }}' * is_fussy
    charts = given(shop("1.0.0"), shop("2.0.0", a=named("ConfigMap", "a", LEAKS), b=check))
    shown = pages(opening(TO_TWO, "1.30", charts=charts)(silent))
    forms = [packed(PASSWORD), packed(f"reader:{PASSWORD}")[10:], packed("planted-tpl")]
    forms += [hashlib.sha256(PASSWORD.encode()).hexdigest(), quote_plus(PASSWORD)]
    for each in ["planted", "w0rd", "p@ss", "3519", *(form[:8] for form in forms)]:
        assert each.lower() not in shown.lower()
    for each in ("host: shop.example.com", "mode: sugar", "name = shop", "[bold red]x[/]"):
        assert each in shown
    assert "\x1b" not in shown
    assert ("more is masked than usual" in shown) == is_fussy


def test_a_resumed_plan_shows_its_applied_steps_too(repo):
    install(repo, {"metrics": {"port": 9200}})
    charts = given(*map(shop, ("1.0.0", "1.5.0", "2.0.0")))
    via = {"chart/shop": ["1.5.0"]}
    opening(TO_TWO, "1.30", charts=charts, via=via)(silent).written(Path("../plan"))
    upgrade_plan.apply("../plan")
    upgrade_plan.done("../plan")
    review = resuming("../plan")(silent)
    first, second = pages(review, 1), pages(review, 2)
    assert "shop 1.0.0 → 1.5.0" in first
    assert "--port=9100" not in first
    assert "shop 1.5.0 → 2.0.0" in second
    assert "+ - --port=9100" in second
    Path("../charts/2/templates/more.yaml").write_text(named("Service", "a"))
    assert "2.0.0 has changed since the plan was made" in pages(resuming("../plan")(silent), 2)


def test_a_known_addon_gets_the_patches_that_are_accepted(repo):
    values = {"image": {"tag": "v1.8.2"}}
    url = "https://charts.jetstack.io"
    install(repo, values, name="cert-manager", version="v1.8.2", url=url)
    files = {"templates/map.yaml": named("Pod", "a", "spec: {tag: {{ .Values.image.tag }} }")}
    charts = given(*(chart_files("cert-manager", v, files) for v in ("v1.8.2", "v1.9.2")))

    async def script(ui):
        await ui.press("j", "v", "n")
        assert "- tag: v1.8.2" in ui.prose
        assert "+ tag: v1.9.2" in ui.prose
        await ui.press("escape", "n", "r", "v")
        assert "1 object: 1 with only new version labels." in ui.prose
        await ui.press("escape", "u", "w", "y", "x", "y", "v", "n")
        assert "version: v1.9.2" in repo.read("shop.yaml")
        assert "- tag: v1.8.2" in ui.prose

    drive(opening({"cert-manager": "1.9"}, "1.24", "../plan", charts=charts), script)


def test_a_huge_object_can_be_read_to_its_end(repo):
    install(repo, {})

    def crd(kind):
        fields = "".join(f"  field{n:05}: {{type: {kind}}}\n" for n in range(1000))
        head = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
        text = f"{head}metadata: {{name: a}}\nspec:\n{fields}  last: {'a,b ' * 20000}{kind}-end\n"
        return {"crds/a.yaml": text.encode()}

    charts = given(shop("1.0.0") | crd("string"), shop("2.0.0") | crd("integer"))

    async def script(ui):
        await ui.press("j", "v", "G", "l", "G")
        await ui.pilot.wait_for_scheduled_animations()
        assert "integer-end" in ui.prose.replace(" ↪ ", "")

    drive(opening(TO_TWO, "1.30", charts=charts), script)


@pytest.fixture
def server(repo, tmp_path, monkeypatch):
    for name in ("HELM_CONFIG_HOME", "HELM_CACHE_HOME", "HELM_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "helm" / name))
    server = ChartRepository()
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        server.publish(shop(version))
    install(repo, {}, url=server.url)
    yield server
    server.close()


def test_fetch_lasts_for_the_review_and_no_longer(server, tmp_path):
    async def fetching(ui):
        assert "/charts/shop-3.0.0.tgz" not in server.paths
        await ui.press("c", "t", "j", "j", "enter")
        assert "/charts/shop-3.0.0.tgz" in server.paths
        await ui.press("w", "y")

    async def offline(ui):
        await ui.press("j", "v")
        assert "The chart shop 1.0.0 has not been downloaded. → Add --fetch" in ui.prose
        assert "`upgrade-plan refresh ../plan`" in ui.prose
        await ui.press("escape", "ctrl+r", "t", "h", "G", "escape")

    async def again(ui):
        await ui.press("j", "v")
        assert "The chart shop 1.0.0 → 3.0.0" in ui.prose

    drive(opening(TO_TWO, "1.30", "../plan", fetch=True), fetching)
    shutil.rmtree(tmp_path / "cache")
    server.asked.clear()
    drive(resuming("../plan"), offline)
    assert server.asked == []
    drive(resuming("../plan", fetch=True), again)


def test_a_plan_for_all_clusters_renders_the_chart_of_the_selected_step(repo):
    at = "v1.30.14+rke2r2"
    flux_estate(repo, flux_release("shop", "1.0.0", URL), staging=at, production=at)
    charts = given(shop("1.0.0"), shop("2.0.0"))

    async def script(ui):
        await ui.press("j", "v", "n")
        assert "image: shop:2.0.0" in ui.prose
        await ui.press("escape", "c", "right_square_bracket")
        assert "chart/shop 1.0.0 2.0.0" in ui.prose

    drive(opening(TO_TWO, charts=charts, all_clusters=True), script)
