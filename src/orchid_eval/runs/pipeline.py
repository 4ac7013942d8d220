"""The first half of a pipeline: each turn's predicted stance, and what its errors do to the sides' inputs."""

from collections.abc import Mapping
from typing import Any

from ..corpora.corpus import Row
from ..corpora.orchid import turn_id
from ..corpora.orchid_file import UNKNOWN
from ..files.opening import FilePath
from ..scoring.core.errors import InputError
from ..scoring.stance.labels import read_stance
from ..tasks.catalog import STANCE_TASK
from ..tasks.propagation import side_inputs
from .folder import read_run

# A stance for each turn's id. None is an answer that names none, and goes to neither side.
Stances = Mapping[str, str | None]


def turn_examples(rows: list[Row]) -> list[Row]:
    """The turns of the rows' debates, once each. The closing statements are references, and are not here."""
    turns = {}
    for row in rows:
        debate = {name: row[name] for name in ("debate_id", "topic", "claim")}
        for id_, utterance in zip(turn_ids(row), row["utterances"], strict=True):
            turns[id_] = {"id": id_, **debate, "utterance": utterance}
    return list(turns.values())


def turn_ids(row: Row) -> list[str]:
    return [turn_id(row["debate_id"], position) for position in range(len(row["utterances"]))]


def stances_of_run(folder: FilePath, rows: list[Row]) -> Stances:
    """From a finished run of the stance task, such as a classifier's."""
    run = read_run(folder)
    if run.scoring["task"] != STANCE_TASK:
        raise InputError(f"{folder} is a run of {run.scoring['task']}. Give one of {STANCE_TASK}.")
    if missing := [id_ for id_ in _gold_stances(rows) if id_ not in run.predictions]:
        raise InputError(
            f"{folder} has no stance for {len(missing):,} turns, such as {missing[0]}. "
            "Run it on the whole of the same split."
        )
    options = run.scoring["options"] | next(iter(run.scoring["metrics"].values()))
    return {id_: read_stance(answer, options.get("label_map")) for id_, answer in run.predictions.items()}


def review_stances(rows: list[Row], stances: Stances) -> dict[str, Any]:
    """The accuracy over turns, and the `lost` and `foreign` shares of `side_inputs`."""
    gold = _gold_stances(rows)
    built = side_inputs(rows, stances, parse_text=True)
    return {
        "turns": len(gold),
        "accuracy": sum(stances[id_] == stance for id_, stance in gold.items()) / max(len(gold), 1),
        "lost": built["lost"],
        "foreign": built["foreign"],
    }


def _gold_stances(rows: list[Row]) -> dict[str, str]:
    pairs = (pair for row in rows for pair in zip(turn_ids(row), row["stances"], strict=True))
    return {id_: stance for id_, stance in pairs if stance != UNKNOWN}
