"""Hide what differs between two identical renders: random passwords, certificates, checksums."""

from migrations.documents.values import Json

RANDOM = "(differs on each render)"


def masked(first: Json, second: Json) -> Json:
    if first == second:
        return first
    if isinstance(first, dict) and isinstance(second, dict):
        shared = {key: masked(item, second[key]) for key, item in first.items() if key in second}
        return shared | ({} if first.keys() == second.keys() else {RANDOM: RANDOM})
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return list(map(masked, first, second))
    if isinstance(first, str) and isinstance(second, str):
        ours, theirs = first.split("\n"), second.split("\n")
        if len(ours) == len(theirs) > 1:
            return "\n".join(masked(ours, theirs))
    return RANDOM
