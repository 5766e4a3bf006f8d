"""A small chart in many versions, and releases of it, for tests of routes through charts."""

from tests.charts import dump, release, source

URL = "https://charts.example.org"
_CONFIG = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: "{{ .Release.Name }}"}
data: {theme: "{{ .Values.%s }}"}
"""
_CRON = """\
{{- if .Values.backup }}
apiVersion: %s
kind: CronJob
metadata: {name: backup}
{{- end }}
"""


def publish(repo, version, *, name="wiki", theme="theme", cron="batch/v1", more="", **about):
    """Into ../charts. `theme` is the value that it reads, and `about` goes into Chart.yaml."""
    home = f"../charts/{name}-{version}"
    repo.write(
        f"{home}/Chart.yaml", dump({"apiVersion": "v2", "name": name, "version": version} | about)
    )
    repo.write(f"{home}/values.yaml", "look: {}\n")
    repo.write(f"{home}/templates/config.yaml", more + _CONFIG % theme)
    repo.write(f"{home}/templates/cron.yaml", _CRON % cron)


def wiki(version, name="wiki", *, chart="wiki", url=URL, values=None, **spec):
    reference = {"kind": "HelmRepository", "name": name}
    pin = {"spec": {"chart": chart, "version": version, "sourceRef": reference}}
    spec |= {"values": values} if values else {}
    return dump(
        source("HelmRepository", name, "apps", url=url), release(name, "apps", chart=pin, **spec)
    )


def moves(plan):
    return [
        (step.main_move.component, step.main_move.to.lstrip("v"))
        for step in plan.steps
        if step.moves
    ]
