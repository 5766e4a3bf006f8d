"""However a deployer writes it, a chart's address comes out in the form that helm takes."""

import pytest

from migrations.chart_pin import ChartSource
from planner.pipeline.ask import ask
from planner.pipeline.plan import read_cluster_files
from planner.request.options import Options
from tests.charts import application, dump, helm_chart, release, source, write

HOST = "registry.example.com"
IN_REGISTRY = ChartSource("shop", f"oci://{HOST}/team/charts")
BY_PATH = {"chart": "charts/shop", "sourceRef": {"kind": "HelmRepository", "name": "ours"}}


def argo(address, chart):
    return {"a.yaml": application(source={"repoURL": address, "chart": chart})}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (argo(f"{HOST}/team/charts", "shop"), IN_REGISTRY),
        (argo(HOST, "team/charts/shop"), IN_REGISTRY),
        (argo(f"oci://{HOST}/team/charts/shop", "shop"), IN_REGISTRY),
        (argo(f"https://{HOST}", "shop"), ChartSource("shop", f"https://{HOST}")),
        ({"fleet.yaml": {"helm": {"repo": f"oci://{HOST}/team/charts/shop"}}}, IN_REGISTRY),
        ({"a.yaml": helm_chart(repo="", chart=f"oci://{HOST}/team/charts/shop")}, IN_REGISTRY),
        (
            {"a.yaml": helm_chart(repo="", chart=f"https://{HOST}/a/shop-1.0.0.tgz")},
            ChartSource("shop", f"https://{HOST}/a", is_archive=True),
        ),
        (
            {
                "a.yaml": source("HelmRepository", "ours", url=f"oci://{HOST}/team", type="oci"),
                "b.yaml": release(chart={"spec": BY_PATH}),
            },
            IN_REGISTRY,
        ),
        (
            {
                "helmfile.yaml": dump(
                    {"repositories": [{"name": "ours", "url": f"{HOST}/team", "oci": True}]},
                    {"releases": [{"name": "shop", "chart": "ours/charts/shop"}]},
                )
            },
            IN_REGISTRY,
        ),
    ],
)
def test_the_address_of_a_chart(repo, files, expected):
    write(repo, files)
    view = read_cluster_files(ask(Options(paths=[repo.root])))
    assert [pin.chart for pin in view.pins.charts] == [expected]
