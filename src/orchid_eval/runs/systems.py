"""Finished runs as the systems of a study."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..files.opening import FilePath
from ..scoring.core.errors import InputError, option_text, warn
from ..tasks.catalog import Task, load_task
from .folder import read_run


def read_runs(paths: Sequence[FilePath], **task_keywords: Any) -> tuple[Task, dict[str, list[str]]]:
    """The task that the runs share, and each run's predictions in its order.

    A system is named as in its run, or where two runs share a name, after its folder.

    Args:
        paths: Their folders.
        **task_keywords: Those of `load_task`, in place of the runs' own, as when the data has moved.

    Example:
        task, systems = read_runs(["runs/qwen", "runs/mistral"])
    """
    runs = {os.fspath(path): read_run(path) for path in paths}
    if len(set(map(os.path.realpath, paths))) < len(paths):
        raise InputError("A run's folder is given twice. Give each once.")
    first = next(iter(runs.values())).scoring
    sizes = {len(run.predictions) for run in runs.values()}
    stored = {name: first[name] for name in ("split", "data_dir", "split_file")}
    task = load_task(**{"name": first["task"], "limit": min(sizes)} | stored | task_keywords)
    for path, run in runs.items():
        if (run.scoring["task"], run.result["task"]["split"]) != (task.name, task.split):
            raise InputError(
                f"{path} is a run of {run.scoring['task']} ({run.result['task']['split']}), and the study is "
                f"of {task.name} ({task.split}). Give runs of one task and split."
            )
        if run.record["method"].get("data") != task.corpus.signature:
            raise InputError(
                f"{path} was run on other data than {task.corpus.source}. Give runs on the same data, and "
                f"if it has moved, {option_text('data_dir')} and any {option_text('split_file')}."
            )
        if not run.predictions.keys() >= set(task.ids):
            raise InputError(
                f"{path} has no prediction for some of the {len(task.ids):,} examples. Lower "
                f"{option_text('limit')}, or run its command again with a higher one."
            )
    if len(sizes) > 1 and "limit" not in task_keywords:
        warn(f"The runs differ in length, so the study takes the first {min(sizes):,} examples.")
    names = {path: run.name for path, run in runs.items()}
    for other_name in (lambda path: Path(path).resolve().name, str):
        uses = Counter(names.values())
        names |= {path: other_name(path) for path, name in names.items() if uses[name] > 1}
    return task, {names[path]: [run.predictions[id_] for id_ in task.ids] for path, run in runs.items()}
