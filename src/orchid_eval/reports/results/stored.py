"""Read a result as `Comparison.to_dict` gave it, in this release or an earlier one."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from ...analysis.comparison.estimates import Estimates
from ...scoring.core.errors import InputError, shown
from ...scoring.selection import row_metric_class
from ..comparison.compare import JSON_FORMAT


class StoredTask(NamedTuple):
    name: str
    split: str
    recipe: str
    limit: int | None = None


class StoredResult(NamedTuple):
    # The file or folder, as the user named it.
    path: str
    task: StoredTask | None
    signatures: dict[str, str]
    # For each metric, what this result calls each of the metric's own keys.
    keys: dict[str, dict[str, str]]
    systems: dict[str, Estimates]
    baselines: dict[str, Estimates]


def stored_result(path: str, content: Any) -> StoredResult:
    """`content` is the parsed JSON."""
    if not isinstance(content, dict) or not {"format", "signatures", "systems"} <= content.keys():
        raise InputError(f"{path} is neither a run's folder nor the JSON that `orchid-eval score` prints.")
    if content["format"] != JSON_FORMAT:
        raise InputError(f"{path} has format {shown(content['format'])}. Upgrade orchid-eval.")
    try:
        signatures = {name: str(signature) for name, signature in content["signatures"].items()}
        systems, baselines = (
            {str(entry["name"]): _estimates(entry) for entry in content.get(part, ())}
            for part in ("systems", "baselines")
        )
        task = content.get("task")
        if task is not None:
            limit = task.get("limit")
            task = StoredTask(
                str(task["name"]), str(task["split"]), str(task["recipe"]), limit and int(limit)
            )
        keys = _keys_by_metric(list(signatures), next(iter(systems.values()), Estimates()).scores)
    except InputError as error:
        raise error.reworded(f"{path}: {error}") from None
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise InputError(f"{path} is damaged: a name or a figure is missing. Score it again.") from None
    if not keys:
        raise InputError(f"{path} holds no scores. Score it again.")
    return StoredResult(path, task, signatures, keys, systems, baselines)


def _estimates(entry: Mapping[str, Any]) -> Estimates:
    found = Estimates({key: _number(score) for key, score in entry["scores"].items()})
    for key, (low, high) in entry["intervals"].items():
        found.intervals[key] = [_number(low), _number(high)]
    for key, (difference, low, high) in entry.get("differences", {}).items():
        found.differences[key] = [_number(difference), _number(low), _number(high)]
        found.p_values[key], found.p_holm[key] = (
            _number(entry["p_values"][key]),
            _number(entry["p_holm"][key]),
        )
    return found


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return float(value)


def _keys_by_metric(metrics: list[str], scores: Mapping[str, float]) -> dict[str, dict[str, str]]:
    """A key belongs to the metric that it names or that has a header for it, else with the key before."""
    classes = {name: row_metric_class(name) for name in metrics}
    keys: dict[str, dict[str, str]] = {}
    metric = metrics[0]
    for key in scores:
        named = [name for name in metrics if key.startswith(f"{name}_")]
        plain = (key, key.replace("_", " "))
        headed = [name for name in (metric, *metrics) if classes[name].display_name(key) not in plain]
        metric = [*named, *headed, metric][0]
        keys.setdefault(metric, {})[key.removeprefix(f"{metric}_")] = key
    return keys
