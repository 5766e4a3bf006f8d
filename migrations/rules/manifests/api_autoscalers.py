from collections.abc import Iterator

from migrations.kubernetes.conversion import GUIDE, Conversion, converted
from migrations.rule import Context, Problem, at, rule
from migrations.subjects import Field, Subject

_SOURCES = ("resource", "containerResource", "pods", "object", "external")
# Each old key of a target, with its new key and type. Of two, the later decides the type.
_TARGETS = {
    "targetValue": ("value", "Value"),
    "targetAverageValue": ("averageValue", "AverageValue"),
    "averageValue": ("averageValue", "AverageValue"),
    "targetAverageUtilization": ("averageUtilization", "Utilization"),
}
_V1_TARGET = "targetCPUUtilizationPercentage"
_BEHAVIOR = "autoscaling.alpha.kubernetes.io/behavior"


@rule(
    "autoscaler-api",
    kinds=["HorizontalPodAutoscaler"],
    due=at("1.25", "1.26"),
    versions="1.25 for v2beta1, 1.26 for v2beta2",
    sources=[GUIDE],
)
def autoscaler_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta APIs of HorizontalPodAutoscaler are removed.

    The successor is autoscaling/v2, not v1, which has no place for most metrics. From v2beta1 each
    metric's name and target move into sections of their own.
    """
    yield from converted(subject.root, context, "autoscaler-api", _restructure, _leftovers)


def _sources(root: Field) -> list[Field]:
    return [source for key in _SOURCES for source in root.select(f"spec.metrics.*.{key}")]


def _leftovers(root: Field) -> list[Field]:
    if root["apiVersion"].text in ("autoscaling/v1", "autoscaling/v2beta1"):
        return []
    old = (source[key] for source in _sources(root) for key in ("metricName", *_TARGETS))
    return [field for field in (*old, root["spec"][_V1_TARGET]) if field.exists]


def _restructure(conversion: Conversion) -> None:
    root = conversion.root
    if (stray := conversion.spec[_V1_TARGET]).exists:
        cause = f"Only autoscaling/v1 reads {_V1_TARGET}, so it has had no effect here."
        conversion.refuse(stray, cause, "Write it as a cpu metric if you want it, or remove it.")
    for source in _sources(root):
        if source.key == "object" and source["target"]["kind"].exists:
            source["target"].move_to(source["describedObject"])
        source["metricName"].move_to(source["metric"]["name"])
        for key in ("selector", "metricSelector"):
            source[key].move_to(source["metric"]["selector"])
        for old, (new, kind) in _TARGETS.items():
            if source[old].value is None:
                source[old].remove()
            else:
                source["target"]["type"].set(kind)
                source[old].move_to(source["target"][new])
    if conversion.old == "autoscaling/v2beta1":
        root["status"]["currentMetrics"].remove()  # an export's; v2 refuses its old fields
        if (behavior := root["metadata"]["annotations"][_BEHAVIOR]).exists:
            cause = (
                f"Its scaling behaviour is in the annotation {_BEHAVIOR}, which v2 does not read."
            )
            conversion.refuse(behavior, cause, "Export it with `kubectl get hpa.v2.autoscaling`.")
