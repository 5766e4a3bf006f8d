"""`catalog update`, against a server on loopback."""

import base64
import datetime
import gzip
import json
import lzma
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from compat.catalog import BUILT_IN, user_catalog
from compat.generated import UPDATE
from compat.importers.sources import sources
from compat.versions import version
from planner.catalog import download
from planner.catalog.load import open_catalog
from planner.catalog.update import Choice, update_catalog
from planner.errors import UpgradePlanError
from scripts import renew_catalog
from tests.support import found, only
from upgrade_plan.cli import cli

GATE = """\
name: gate
images: [team/gate]
charts: [{name: gate, index: "%s/index.yaml"}]
sources: ["https://example.com/gate"]
releases:
  - version: 1.4.2
    windows: [{kind: supported, min: "1.30", max: "1.34", sources: ["https://example.com/1.4"]}]
"""


def index(name, *versions, **more):
    return json.dumps({"entries": {name: [{"version": v, **more} for v in versions]}}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"]))
        answer = self.server.pages.get(self.path, 404)
        with suppress(ConnectionError):
            if callable(answer):
                answer(self)
            elif isinstance(answer, int):
                self.send_error(answer)
            else:
                self.begin(200, {"Content-Length": len(answer)})
                self.wfile.write(answer)

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    """With an add-on of the user's own, whose index it serves."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages, server.seen = {"/index.yaml": index("gate", "1.4.2", "1.4.3")}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        (user_catalog() / "addons").mkdir(parents=True)
        (user_catalog() / "addons/gate.yaml").write_text(GATE % server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def update(name="gate.index", place=None, timeout=60):
    return " ".join(update_catalog(Choice({name: place} if place else {}, [name]), timeout))


def refusal(*arguments, **options):
    stored = {path: path.read_bytes() for path in user_catalog().rglob("*.*")}
    with pytest.raises(UpgradePlanError) as caught:
        update(*arguments, **options)
    assert {path: path.read_bytes() for path in user_catalog().rglob("*.*")} == stored
    return str(caught.value)


def last_gate():
    return open_catalog().addons["gate"].releases[-1].version.text


def test_later_runs_plan_with_a_new_patch_as_with_its_line(server, repo, catalog):
    result = CliRunner().invoke(cli, ["catalog", "update", "--only", "gate"])
    assert "New in gate: v1.4.3." in result.stdout
    plan = repo.plan({"gate": "latest"}, {"kubernetes": "1.33", "gate": "1.4.2"})
    assert (plan.target["gate"], plan.steps[0].support["gate"]) == ("v1.4.3", "supported")
    assert not found(plan, "unread-release")
    assert plan.catalog_date == catalog.date.isoformat()  # most sources were not read
    assert "no new release" in update()


def test_a_new_minor_never_counts_as_supported(server, repo):
    server.pages["/index.yaml"] = index("gate", "1.5.0", kubeVersion=">=1.30.0-0 <1.36.0-0")
    update()
    plan = repo.plan({"gate": "1.5"}, {"kubernetes": "1.33", "gate": "1.4.2"})
    assert plan.steps[0].support["gate"] == "unknown"
    assert only(plan, "unread-release").severity == "warning"


def test_an_update_keeps_what_an_earlier_one_brought(server):
    update()
    server.pages["/index.yaml"] = index("gate", "1.4.2")
    update()
    assert last_gate() == "v1.4.3"


def test_an_update_from_before_the_built_in_catalog_hides_nothing(server, catalog):
    update()
    file, old = user_catalog() / UPDATE, str(catalog.date - datetime.timedelta(days=1))
    stale = {"read_on": old, "date": old, "ends_of_life": {"kubernetes": {"1.25": "2001-01-01"}}}
    file.write_text(json.dumps(json.loads(file.read_text()) | stale))
    now = open_catalog()
    assert now.date == catalog.date
    assert now.end_of_life("kubernetes", version("1.25")).year == 2023


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2}', '{"read_on": "2999-01-01"}'])
def test_a_damaged_update_is_named_with_the_way_out(server, text):
    (user_catalog() / UPDATE).write_text(text)
    with pytest.raises(UpgradePlanError, match=r"update\.json.*Delete it"):
        open_catalog()


def cut_short(handler):
    handler.begin(200, {"Content-Length": 5000})
    handler.wfile.write(b"entries:\n  gate:\n    - version: 1.4.9\n")


def endless(handler):
    handler.begin(200, {})
    while True:
        handler.wfile.write(b" " * 4096)


def dripping(handler):
    handler.begin(200, {})
    for _ in range(200):
        handler.wfile.write(b" ")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (404, "no such file"),
        (503, "HTTP status 503"),
        (b"<html>Log in</html>", "not the index.yaml"),
        (b"\xff\xfe", "not the index.yaml"),
        (b"entries: {gate: [7]}", "not the index.yaml"),
        (b"entries: {}", "no release of the chart gate"),
        (b"\x1f\x8bbroken", "damaged archive"),
        (gzip.compress(b" " * 2**21, mtime=0), "more than 1 MiB"),
        (lzma.compress(b" " * 2**21), "more than 1 MiB"),
        (endless, "more than 1 MiB"),
        (cut_short, "cut short"),
        (lambda handler: time.sleep(3), "sent nothing"),
        (lambda handler: handler.begin(302, {"Location": "/index.yaml"}), "HTTP status 302"),
        (lambda handler: handler.begin(302, {"Location": f"ftp{handler.server.url[4:]}"}), "https"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_leaves_the_catalog_whole(server, monkeypatch, answer, says):
    update()
    monkeypatch.setattr(download, "MOST_BYTES", 2**20)
    monkeypatch.setattr(download, "PATIENCE", 2)
    server.pages["/index.yaml"] = answer
    assert says in refusal()


def test_a_server_that_drips_runs_into_the_deadline(server):
    server.pages["/index.yaml"] = dripping
    assert "--timeout" in refusal(timeout=1)


def test_a_login_goes_only_to_its_own_address_and_is_never_shown(server):
    server.pages["/moved?key=planted"] = lambda h: h.begin(302, {"Location": "/index.yaml"})
    place = server.url.replace("//", "//ops:planted%40pw@")
    said = update(place=f"{place}/moved?key=planted")
    login = f"Basic {base64.b64encode(b'ops:planted@pw').decode()}"
    assert server.seen == [("/moved?key=planted", login), ("/index.yaml", None)]
    said += (user_catalog() / UPDATE).read_text() + refusal(place=f"{place}/gone?key=planted")
    for password in ("plan/ted", "planted#x", "planted?x", "[planted", "12?planted"):
        said += refusal(place=server.url.replace("//", f"//ops:{password}@"))
    assert "ted" not in said.replace("updated", "").replace("test_a_login", "")


def test_a_path_stands_in_for_an_address(server, tmp_path):
    (tmp_path / "index.gz").write_bytes(gzip.compress(index("gate", "1.4.7")))
    update(place=str(tmp_path / "index.gz"))
    assert (last_gate(), server.seen) == ("v1.4.7", [])
    assert "not a regular file" in refusal(place=str(tmp_path))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--only", "gate.indx"], "Did you mean gate.index?"),
        (["--only", "gate", "--source", "index.yaml"], "NAME=URL_OR_PATH"),
        (["--only", "gate", "--source", "kdm=data.json"], "leaves that source out"),
        (["--only", "gate", "--skip", "gate"], "exclude every source"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_read(server, arguments, says):
    assert says in str(CliRunner().invoke(cli, ["catalog", "update", *arguments]).exception)
    assert server.seen == []


@pytest.fixture
def mirror(server, catalog):
    """A stand-in for every source, with one new release each of Rancher, RKE2 and K3s."""
    rancher, rke2 = (max(each).core for each in (catalog.rancher, catalog.rke2.releases))
    server.rancher, server.rke2 = f"v{rancher.bump_patch()}", f"v{rke2.bump_patch()}+rke2r1"
    line, minor = version(server.rancher).line, version(server.rke2).line
    offered = [
        {
            "version": v,
            "minChannelServerVersion": f"v{line}.0",
            "maxChannelServerVersion": f"v{line}.99",
        }
        for v in (server.rke2, f"v{minor.next_line}.1+rke2r1")
    ]
    notes = f"| [{server.rke2}](a)".encode()
    server.k3s = f"v{max(catalog.packaged('k3s').releases).core.bump_patch()}+k3s1"
    k3s_notes = f"| Version | Traefik |\n| [{server.k3s}](a) | [v9.8.7](b) |"
    head = "| Version | Release Notes | Support Matrix | Prime | Community\n"
    pages = {
        "rancher.stable": index("rancher", server.rancher[1:]),
        "rancher.latest": index("rancher", server.rancher[1:]),
        f"rancher.docs/versions/v{line}/modules/en/pages/release-notes.adoc": (
            f"{head}| {server.rancher} | a | b | ✓ | ✓\n".encode()
        ),
        f"kdm/release-v{line}/data.json": json.dumps({"rke2": {"releases": offered}}).encode(),
        f"rke2.docs/docs/release-notes/v{catalog.minors[-1]}.X.md": notes,
        "rke2.channels": b"channels: [{name: stable}]",
        f"k3s.docs/docs/release-notes/v{catalog.minors[-1]}.X.md": k3s_notes.encode(),
        "k3s.channels": b"channels: [{name: stable}]",
        f"rancher-charts/release-v{line}/index.yaml": index("rancher-backup"),
    }
    ends = b'---\nreleases: [{releaseCycle: "9.9", eol: 2040-01-01}]\n---\n'
    for product in ("kubernetes", "rancher", *(each.endoflife for each in catalog.addons.values())):
        pages[f"endoflife/products/{product}.md"] = ends
    for each in sources(catalog):
        name, _, kind = each.name.partition(".")
        if addon := catalog.addons.get(name):
            rows = [{"version": addon.releases[-1].version.text}]
            charts = json.dumps({"entries": {chart.name: rows for chart in addon.charts}}).encode()
            tags = f"refs/tags/{addon.releases[-1].version}\n".encode()
            path = "/info/refs?service=git-upload-pack" * (kind == "tags")
            pages[each.name + path] = tags if path else charts
    server.pages |= {f"/{path}": data for path, data in pages.items()}
    return {
        each.name: f"{server.url}/{each.name}" for each in sources(catalog) if not each.needs_login
    }


def test_all_sources_renew_the_catalog_and_its_date(server, mirror, catalog, repo):
    update_catalog(Choice(mirror), 120)
    new = open_catalog()
    assert new.date == max(catalog.date, datetime.datetime.now(datetime.UTC).date())
    assert new.digest != catalog.digest
    assert new.rancher.keys() == {*catalog.rancher, version(server.rancher)}
    # The release of a minor whose APIs are not known is left out.
    assert new.rke2.releases.keys() == {*catalog.rke2.releases, version(server.rke2)}
    assert new.end_of_life("rancher", version("9.9.1")) == datetime.date(2040, 1, 1)
    assert new.end_of_life("kubernetes", version("1.25")).year == 2023
    assert not found(repo.plan(start=server.rke2), "unknown-version")
    assert repo.plan(start=server.k3s).current["traefik"] == "v9.8.7"


def test_a_failure_of_the_last_source_keeps_nothing_of_the_others(server, mirror):
    with pytest.raises(UpgradePlanError, match="unchanged"):
        update_catalog(Choice(mirror | {[*mirror][-1]: f"{server.url}/gone"}), 120)
    assert not (user_catalog() / UPDATE).exists()


def test_a_renewal_without_news_writes_the_built_in_tables_as_they_are(server, mirror, tmp_path):
    arguments = ["--only", "rke2.channels", "--source", f"rke2.channels={mirror['rke2.channels']}"]
    result = CliRunner().invoke(renew_catalog.main, [*arguments, "--out", str(tmp_path / "out")])
    assert result.exit_code == 0, result.output
    written = {file.name: file.read_text() for file in (tmp_path / "out").iterdir()}
    assert "charts.json" in written
    assert written == {name: (BUILT_IN / name).read_text() for name in written}
