"""Repositories that run ingress-nginx, and ways to look at their replacement."""

import yaml

import upgrade_plan
from tests.support import PLAN

PREFIX = "nginx.ingress.kubernetes.io/"
REPLACE = {"ingress-nginx": "traefik"}
CHARTS = "https://kubernetes.github.io/ingress-nginx"


def dumped(*documents):
    return yaml.safe_dump_all(documents, sort_keys=False)


def release(values=None, name="ingress-nginx", version="4.13.3"):
    source = {"kind": "HelmRepository", "name": name}
    chart = {"spec": {"chart": "ingress-nginx", "version": version, "sourceRef": source}}
    spec = {"interval": "1h", "chart": chart} | ({"values": values} if values else {})
    metadata = {"name": name, "namespace": "edge"}
    return [
        {
            "apiVersion": "source.toolkit.fluxcd.io/v1",
            "kind": "HelmRepository",
            "metadata": dict(metadata),
            "spec": {"url": CHARTS},
        },
        {
            "apiVersion": "helm.toolkit.fluxcd.io/v2",
            "kind": "HelmRelease",
            "metadata": metadata,
            "spec": spec,
        },
    ]


def ingress(
    name, annotations=None, path="/", kind="Prefix", host=None, tls=False, class_name="nginx"
):
    host = host or f"{name}.test"
    backend = {"service": {"name": "backend", "port": {"number": 80}}}
    paths = [{"path": path, "pathType": kind, "backend": backend}]
    spec = {"rules": [{"host": host, "http": {"paths": paths}}]}
    spec |= {"ingressClassName": class_name} if class_name else {}
    spec |= {"tls": [{"hosts": [host]}]} if tls else {}
    own = {PREFIX + key: text for key, text in (annotations or {}).items()}
    metadata = {"name": name, "namespace": "default", "annotations": own}
    return {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "Ingress",
        "metadata": metadata,
        "spec": spec,
    }


def replacing(start="1.34", **options):
    return upgrade_plan.plan(
        from_={"kubernetes": start} if start else {}, replace=REPLACE, **options
    )


def blockers(plan):
    return [each for each in plan.findings if each.severity == "blocker" and each.needs_person]


def take_step(plan, **options):
    upgrade_plan.apply(PLAN, resolved=[each.id for each in blockers(plan)], **options)
    upgrade_plan.done(PLAN, **options)


def objects_in(repo, file):
    return {
        f"{e['kind']}/{e['metadata']['name']}": e for e in yaml.safe_load_all(repo.read(file)) if e
    }


def values_in(repo, name="traefik", file="edge.yaml"):
    return objects_in(repo, file)[f"HelmRelease/{name}"]["spec"]["values"]
