"""A comparison as one page that opens offline."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from markupsafe import Markup

from ...analysis.comparison.examples import Ranking, differing_rows, example_keys, shown_input, worst_rows
from ...analysis.comparison.findings import Findings
from ...analysis.comparison.scored import Scored
from ...scoring.core.columns import take_rows
from ...scoring.core.label_metric import LabelMetric
from ...scoring.core.row_metric import RowMetric
from ...scoring.faithfulness.metric import Faithfulness
from ...scoring.rouge.chinese import ChineseRouge
from ...scoring.rouge.french import FrenchRouge
from ...scoring.rouge.metric import Rouge
from ...scoring.text.language_check import has_chinese
from ..charts import Estimate, confusion_matrix, histogram, interval_plot, overlap_legend
from ..highlighting import highlighted_pair, shortened
from ..page import cards, code, example, folded, fragment, note, page, section
from ..sentence_marks import beside_evidence, doubtful, verdict_legend
from .notes import notes
from .tables import paired_tables, part_table, score_table

_MOST_OPEN_PARTS = 6


def report(findings: Findings, rank: Ranking, count: int) -> Markup:
    """`count` examples are shown in each list."""
    origin = findings.request.origin
    return page(
        "Comparison of systems" if len(findings.systems) > 1 else f"Scores of {findings.systems[0]}",
        *map(note, origin.notes if origin else ()),
        section("Warnings", *map(note, findings.warnings)),
        section(
            "Scores",
            score_table(findings, on_screen=True).html(),
            *map(note, notes(findings)),
            cards(score_plots(findings)),
        ),
        section(
            "Differences",
            *(table.html() for table in paired_tables(findings)),
            cards(_difference_plots(findings)),
        ),
        section("Breakdowns", *_breakdowns(findings)),
        section("Confusion matrices", cards(_confusion_matrices(findings))),
        section("Score distributions", *_distributions(findings, rank.key)),
        section("Doubtful sentences", *_doubtful_sentences(findings, count)),
        section("Worst examples", *_worst_examples(findings, rank, count)),
        section("Largest differences", *_largest_differences(findings, rank, count)),
        section("Signatures", *map(code, findings.signatures.values())),
    )


def notebook_view(findings: Findings) -> Markup:
    return fragment(
        score_table(findings, on_screen=True).html(),
        *(table.html() for table in paired_tables(findings)),
        *_breakdowns(findings),
        *map(note, notes(findings)),
        *map(code, findings.signatures.values()),
    )


def _breakdowns(findings: Findings) -> Iterator[Markup]:
    for name, parts in findings.breakdowns.items():
        tables = (part_table(findings, *entry, on_screen=True).html() for entry in parts.items())
        yield folded(f"By {name}", *tables, is_open=len(parts) <= _MOST_OPEN_PARTS)


def score_plots(findings: Findings) -> Iterator[Markup]:
    return (interval_plot(key, score_estimates(findings, key)) for key in findings.scales)


def score_estimates(findings: Findings, key: str) -> list[Estimate]:
    return [
        _estimate(name, [found.scores[key], *found.intervals.get(key, ())], findings.scales[key])
        for name, found in findings.with_baselines
    ]


def _difference_plots(findings: Findings) -> Iterator[Markup]:
    for key, scale in findings.scales.items():
        if estimates := [
            _estimate(name, found.differences[key], scale)
            for name, found in findings.overall.systems.items()
            if key in found.differences
        ]:
            yield interval_plot(f"{key} minus that of {findings.systems[0]}", estimates, zero=True)


def _estimate(label: str, figures: Sequence[float], scale: int) -> Estimate:
    value, *interval = (figure * scale for figure in figures)
    return Estimate(label, value, interval)


def _confusion_matrices(findings: Findings) -> Iterator[Markup]:
    for scored in findings.scored:
        if isinstance(scored.metric, LabelMetric):
            yield from (confusion_matrix(system, scored.metric, rows) for system, rows in scored.rows.items())


def _distributions(findings: Findings, open_key: str) -> Iterator[Markup]:
    """One example's label is right or wrong, which the confusion matrix shows better."""
    for key, scored in example_keys(findings).items():
        if not isinstance(scored.metric, LabelMetric):
            scale = findings.scales[key]
            values = {system: scored.example_scores(system)[key] * scale for system in findings.systems}
            reach = np.concatenate([[0, scale], *values.values()])
            span = np.nanmin(reach), np.nanmax(reach)
            figures = (histogram(system, own[~np.isnan(own)], span=span) for system, own in values.items())
            yield folded(key, cards(figures), is_open=key == open_key)


def _doubtful_sentences(findings: Findings, count: int) -> Iterator[Markup]:
    """Of the least faithful summaries that have any, whichever score the other examples are ranked by."""
    for scored in findings.scored:
        if not isinstance(scored.metric, Faithfulness):
            continue
        yield verdict_legend()
        for system in findings.systems:
            scores = scored.metric.example_scores(scored.rows[system])
            order = np.argsort(scores["faithfulness"], kind="stable")
            rows = order[scores["unsupported"][order] > 0][:count].tolist()
            details = scored.metric.example_details(take_rows(scored.columns[system], rows))
            boxes = [
                example(f"Example {findings.ids[row]}", [], beside_evidence(doubtful(sentences)))
                for row, sentences in zip(rows, details["sentences"], strict=True)
            ]
            is_open = system == findings.systems[0]
            yield folded(system, *boxes or [note("Every sentence is supported.")], is_open=is_open)


def _worst_examples(findings: Findings, rank: Ranking, count: int) -> Iterator[Markup]:
    if not isinstance(rank.scored.metric, LabelMetric):
        yield note(overlap_legend())
    for system in findings.systems:
        values = rank.values(system)
        rows = worst_rows(rank, values, count)
        boxes = [_example(findings, rank, row, {system: values[row]}) for row in rows]
        summary = f"{system}: {'highest' if rank.direction < 0 else 'lowest'} {rank.key}"
        yield folded(summary, *boxes or [note("None falls short.")], is_open=system == findings.systems[0])


def _largest_differences(findings: Findings, rank: Ranking, count: int) -> Iterator[Markup]:
    first, *others = findings.systems
    before = rank.values(first)
    for system in others:
        after = rank.values(system)
        boxes = [
            _example(findings, rank, row, {first: before[row], system: after[row]})
            for row in differing_rows(before, after, count)
        ]
        summary = f"{first} and {system}, by {rank.key}"
        yield folded(summary, *boxes or [note("No example differs.")], is_open=system == others[0])


def _example(findings: Findings, rank: Ranking, row: int, scores: Mapping[str, float]) -> Markup:
    metric = rank.scored.metric
    if isinstance(metric, LabelMetric):
        entries = _label_entries(findings, rank.scored, metric, row, list(scores))
    else:
        entries = _text_entries(findings, rank, row, scores)
    return example(f"Example {findings.ids[row]}", entries)


def _label_entries(
    findings: Findings, scored: Scored, metric: LabelMetric, row: int, systems: Sequence[str]
) -> Iterator[tuple[str, str]]:
    if findings.sources is not None:
        yield "source", shortened(findings.sources[row])
    for system in systems:
        label = str(shown_input(scored, system, "predictions", row))
        if metric.reads_answers:
            yield f"{system}: answer", shortened(str(scored.columns[system]["predictions"][row]))
            yield f"{system}: read as", label if label in metric.classes else "unreadable"
        else:
            yield system, shortened(label)
    yield "reference", shown_input(scored, systems[0], "references", row)


def _text_entries(
    findings: Findings, rank: Ranking, row: int, scores: Mapping[str, float]
) -> Iterator[tuple[str, str]]:
    scored = rank.scored
    target = "references" if scored.has_references else "sources"
    gold = shown_input(scored, findings.systems[0], target, row)
    golds = gold if isinstance(gold, list) else [gold]
    highlighter = _highlighter([scored.metric, *findings.request.metrics], golds)
    for system, score in scores.items():
        prediction = shown_input(scored, system, "predictions", row)
        closest = highlighter.closest_reference(prediction, golds)
        shown, shown_gold = highlighted_pair(highlighter, prediction, closest)
        yield f"{system} · {rank.key} {score * findings.scales[rank.key]:.2f}", shown
    label = target.removesuffix("s")
    if len(scores) > 1:
        label += f", marked against {list(scores)[-1]}"
    if len(golds) > 1:
        label += f" (the closest of {len(golds)})"
    yield label, shown_gold


def _highlighter(metrics: Sequence[RowMetric], texts: list[str]) -> Rouge:
    """The ROUGE whose tokens are marked: the comparison's own, or else that of the texts' language."""
    language = metrics[0].language or getattr(metrics[0], "lang", None)
    is_chinese = language == "zh" if language else has_chinese(texts)
    usual = ChineseRouge() if is_chinese else FrenchRouge()
    return next((metric for metric in metrics if isinstance(metric, Rouge)), usual)
