"""How errors spread from stance detection to stance-specific summaries."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..corpora.orchid import side_text, turn_id
from ..corpora.orchid_file import SIDES, UNKNOWN
from ..reports.comparison.compare import compare
from ..scoring.core.columns import as_list
from ..scoring.core.errors import InputError, shown, warn
from ..scoring.core.label_metric import UNREADABLE
from ..scoring.core.row_metric import ratio
from ..scoring.stance.columns import check_predicted_labels
from ..scoring.stance.labels import (
    STANCES,
    LabelReader,
    advice_on_unreadable,
)

_FIELDS = ("debate_id", "stance", "utterances", "stances")


def side_inputs(
    rows: Iterable[Mapping[str, Any]],
    predictions: Mapping[str, Any] | Iterable[Any],
    *,
    label_map: Mapping[Any, Any] | None = None,
    parse_text: bool = False,
) -> dict[str, Any]:
    """Each side's input as built from predicted stances, and how far it is from the true one.

    Args:
        rows: Rows of ORCHID's `summary_stance`.
        predictions: Labels by the ids of the `stance` config, or for each row a list of labels, one for each
            of its `utterances`.
        label_map: Your labels' stances, as `orchid_stance_f1` takes them.
        parse_text: Find the stance in a free-text answer.

    Returns:
        `texts`, one a row; `lost`, the share of the side's own characters that its input lacks; `foreign`,
        the share of the input's characters that are not the side's; the same two `by_side`, and as lists
        `by_row`.

    >>> row = {"debate_id": "d", "stance": "pro", "utterances": ["支持", "反对"], "stances": ["pro", "con"]}
    >>> built = side_inputs([row], [["pro", "pro"]])
    >>> built["lost"], built["foreign"]
    (0.0, 0.5)
    """
    checked = _checked_rows(rows)
    reader = LabelReader(label_map)
    labels = (
        _labels_by_id(checked, predictions)
        if isinstance(predictions, Mapping)
        else _labels(checked, predictions)
    )
    texts, sizes, unreadable = [], [], []
    for row, turn_labels in zip(checked, labels, strict=True):
        stance_ids = reader.read(turn_labels, parse_text)
        texts.append(
            side_text(row["utterances"], [(*STANCES, None)[id_] for id_ in stance_ids], row["stance"])
        )
        lengths = np.array([len(text) for text in row["utterances"]])
        gold = np.array(row["stances"], dtype=str)
        own, taken = gold == row["stance"], stance_ids == STANCES.index(row["stance"])
        sizes.append([lengths[chosen].sum() for chosen in (own & ~taken, own, taken & ~own, taken)])
        unreadable += (stance_ids == UNREADABLE)[gold != UNKNOWN].tolist()
    _review(sum(unreadable), len(unreadable), parse_text)
    table, sides = np.array(sizes), np.array([row["stance"] for row in checked])
    return {
        "texts": texts,
        **_shares(table.sum(axis=0)),
        "by_side": {side: _shares(table[sides == side].sum(axis=0)) for side in SIDES if side in sides},
        "by_row": _shares(table.T),
    }


def rouge_gap(
    from_gold: Sequence[str],
    from_predicted: Sequence[str],
    references: Sequence[Any],
    *,
    groups: Sequence[Any] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """The Chinese ROUGE that summaries lose when their inputs come from predicted rather than gold stances.

    Args:
        from_gold: Summaries of inputs built from the gold stances.
        from_predicted: Summaries of the `texts` of `side_inputs`.
        references: The reference summaries.
        groups: Each example's debate id, so that debates are resampled whole.
        **options: Those of `chinese_rouge`.

    Returns:
        The scores `from_gold` and `from_predicted`, their difference `gap` (positive for a loss), its
        `intervals` and `p_values`, and the `signature`.

    >>> rouge_gap(["我方支持"], ["我方反对"], ["我方支持"], tokenizer="char")["gap"]["rouge1"]
    0.5
    """
    systems = {"from_predicted": from_predicted, "from_gold": from_gold}
    comparison = compare("chinese_rouge", systems=systems, references=references, groups=groups, **options)
    result = comparison.to_dict()
    predicted, gold = result["systems"]
    return {
        "from_gold": gold["scores"],
        "from_predicted": predicted["scores"],
        "gap": {key: value - predicted["scores"][key] for key, value in gold["scores"].items()},
        "intervals": {key: bounds for key, (_, *bounds) in gold["differences"].items()},
        "p_values": gold["p_values"],
        "signature": result["signatures"]["chinese_rouge"],
    }


def _checked_rows(rows: Any) -> list[Mapping[str, Any]]:
    checked = [] if isinstance(rows, Mapping) or not isinstance(rows, Iterable) else list(rows)
    if not checked:
        raise InputError("rows must be a split of ORCHID's summary_stance config, or a list of its rows.")
    for position, row in enumerate(checked):
        if not (
            isinstance(row, Mapping)
            and all(field in row for field in _FIELDS)
            and row["stance"] in SIDES
            and len(row["utterances"]) == len(row["stances"])
            and set(row["stances"]) <= {*STANCES, UNKNOWN}
        ):
            raise InputError(
                f"rows[{position}] is not a row of ORCHID's summary_stance config. It needs a debate_id, a "
                "stance ('pro' or 'con'), utterances, and as many stances ('pro', 'con' or 'mixed')."
            )
    return checked


def _labels_by_id(rows: list[Mapping[str, Any]], predictions: Mapping[str, Any]) -> list[Any]:
    labels = []
    for row in rows:
        ids = [turn_id(row["debate_id"], position) for position in range(len(row["stances"]))]
        for id_, stance in zip(ids, row["stances"], strict=True):
            # A turn of unknown stance has no row in the stance config, and so no prediction.
            if id_ not in predictions and stance != UNKNOWN:
                raise InputError(
                    f"predictions has no label for the turn {id_}. Predict the same split of the stance "
                    "config, and pass dict(zip(its ids, your labels))."
                )
        labels.append(
            check_predicted_labels(f"The labels of {row['debate_id']}", [*map(predictions.get, ids)])
        )
    return labels


def _labels(rows: list[Mapping[str, Any]], predictions: Any) -> list[Any]:
    lists = as_list("predictions", predictions)
    fix = "Give a list of labels for each row, or {id: label} with the ids of the stance config."
    if len(lists) != len(rows):
        raise InputError(f"There are {len(lists)} predictions for {len(rows)} rows. {fix}")
    for position, (row, labels) in enumerate(zip(rows, lists, strict=True)):
        turns = len(row["utterances"])
        if isinstance(labels, str) or not hasattr(labels, "__len__") or len(labels) != turns:
            raise InputError(
                f"predictions[{position}] is {shown(labels)}, but the row has {turns} turns. {fix}"
            )
    return [
        check_predicted_labels(f"predictions[{position}]", labels) for position, labels in enumerate(lists)
    ]


def _review(unreadable: int, total: int, parse_text: bool) -> None:
    advice = advice_on_unreadable(parse_text)
    if unreadable and unreadable == total:
        raise InputError(f"None of the predictions is a stance. {advice}")
    if unreadable:
        warn(f"{unreadable / total:.1%} of the predictions are unreadable, and go to neither side. {advice}")


def _shares(sizes: Any) -> dict[str, Any]:
    lost, own, foreign, taken = sizes
    return {"lost": ratio(lost, own).tolist(), "foreign": ratio(foreign, taken).tolist()}
