"""The page that compares systems."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from ...analysis.comparison.findings import Findings
from ...files.formats.row_writers import delimited_text, json_text
from ...files.messages import counted
from ...reports.comparison.compare import compare, findings_of
from ...reports.comparison.report import score_estimates, score_plots
from ...reports.comparison.tables import notes, paired_tables, score_table, title
from ...reports.page import joined, note, notice, section
from ...reports.tables import p_text
from ...samples import COMPARED_HEADLINES
from ...scoring.core.errors import collected_warnings
from ...scoring.core.label_metric import LabelMetric
from ...scoring.core.row_metric import RowMetric
from ...scoring.rouge.metric import Rouge
from ...scoring.selection import row_metric_class
from ...scoring.stats.paired import SIGNIFICANT
from ...scoring.text.language_check import review_language, sample
from ..answering import THE_PAGE
from ..examples import (
    CLEAN,
    PREDICTION_FILE,
    REFERENCE_FILES,
    SOURCE_FILE,
    lines_box,
    read_form,
    reading_fields,
)
from ..form import Choice, Form, Page, PageResult, Text, switched_on
from ..snippets import call_code
from ..views import tiles
from .stance import LABEL_FIELDS, label_options

_PASTED_SYSTEMS = ("system A", "system B")
_NO_VERDICT = "There is no verdict, because the chosen metric does not suit these texts. Change “Metric”."


def _answer(form: Form) -> PageResult:
    page, options = form["metric"]
    metric = row_metric_class(page.name)
    own = label_options(form) if issubclass(metric, LabelMetric) else switched_on(form, [CLEAN])
    options = options | own
    _, side = metric.inputs
    # Pasted text has one box for what the systems are held against.
    examples = read_form({**form, THE_PAGE: page, side: form.get("targets", "")}, metric, _PASTED_SYSTEMS)
    inputs: dict[str, Any] = {"systems": examples.systems, side: getattr(examples, side)}
    # An example without an id goes by its row in the first system's file.
    rows = list(next(iter(examples.tables.values())).lines)
    if examples.ids or rows != list(range(1, len(rows) + 1)):
        inputs["ids"] = examples.ids or rows
    if examples.paths and (column := form["groups"].strip()):
        inputs["groups"] = examples.column(column, "groups")
    if is_unsuited := _is_unsuited(metric.configure(options), inputs[side]):
        # Without resamples there is no test, here or in the downloads.
        options["resamples"] = 0
    comparison = compare(page.name, **inputs, **options)
    findings, records = findings_of(comparison), comparison.per_example()
    code, inputs_file = call_code(
        "orchid_eval", "", "orchid_eval.compare", inputs, {"name": page.name, **options}
    )
    tables = [*paired_tables(findings), score_table(findings, title(findings))]
    heading = "Is the difference more than chance?" if findings.tests else "Figures"
    key = findings.main_key
    estimates = score_estimates(findings, key)
    caption = f"{key} on {counted(findings.sample.size, 'example')}."
    caption += " Small figures are 95 % intervals." * bool(estimates[0].interval)
    verdicts = notice("warning", _NO_VERDICT) if is_unsuited else _verdicts(findings, key)
    return PageResult(
        headline=verdicts + tiles({estimate.label: estimate for estimate in estimates}, caption),
        views=[
            section("Scores", score_plots(findings)),
            section(heading, *(table.html() for table in tables), *map(note, notes(findings))),
        ],
        signatures=list(findings.signatures.values()),
        code=code,
        downloads={
            "report.html": comparison.to_html(),
            "result.json": json_text(comparison.to_dict()),
            "per-example.csv": delimited_text(list(records[0]), (list(each.values()) for each in records)),
            **inputs_file,
        },
    )


def _is_unsuited(metric: RowMetric, targets: Sequence[Any]) -> bool:
    """Return whether the metric is for another language or spacing than that of the references or sources."""
    if isinstance(metric, Rouge):
        return bool(metric.mismatch_warning(sample(targets)))
    with collected_warnings() as warnings:
        if lang := getattr(metric, "lang", None):
            review_language(lang, targets)
    return bool(warnings)


def _verdicts(findings: Findings, key: str) -> Markup:
    """Say for each system whether it differs from the first by more than chance."""
    lines = []
    for test in (test for test in findings.tests if test.key == key):
        if test.p_holm < SIGNIFICANT:
            direction = "higher" if test.difference > 0 else "lower"
            verdict = f"Yes: {test.system} scores {direction} than {test.against}, beyond chance."
        else:
            verdict = f"No: the difference between {test.system} and {test.against} could be chance."
        figures = f"{key} {findings.headings[key].scale * test.difference:+.2f}, p {p_text(test.p_holm)}"
        lines.append(Markup('<p class="notice is-verdict"><b>{}</b> {}</p>').format(verdict, figures))
    return joined(lines)


def compare_page(pages: Collection[Page]) -> Page:
    """Return the page, with the metrics of `pages` in its menu."""
    weaker, stronger, references = zip(*COMPARED_HEADLINES, strict=True)
    # The sample is French, and a menu opens on its first entry.
    comparable = [page for page in pages if page.compared]
    french_first = sorted(comparable, key=lambda page: row_metric_class(page.name).language != "fr")
    menu = {label: (page, options) for page in french_first for label, options in page.compared.items()}
    return Page(
        name="compare",
        title="Compare systems",
        summary="Scores several systems on the same examples, and tests whether each differs from the first "
        "by more than chance.",
        pasted=[
            lines_box(_PASTED_SYSTEMS[0], "System A", weaker),
            lines_box(_PASTED_SYSTEMS[1], "System B", stronger),
            replace(
                lines_box("targets", "References (or sources for a metric that reads those)", references),
                sets=["references", "sources"],
            ),
        ],
        uploads=[
            replace(PREDICTION_FILE, label="Each system's file, baseline first", several=True),
            REFERENCE_FILES,
            replace(SOURCE_FILE, label="Sources, for a metric that reads them"),
        ],
        reading=[
            *reading_fields("prediction", "reference", "source"),
            Text("groups", "Group column", hint="Such as debate_id; groups are resampled whole"),
        ],
        options=[Choice("metric", "Metric", menu, sets=["lang", "compat", "tokenizer"])],
        more_options=[*(replace(field, label=f"{field.label} (Stance F1)") for field in LABEL_FIELDS), CLEAN],
        answer=_answer,
        limits={limit: sentence for page, _ in menu.values() for limit, sentence in page.limits.items()},
    )
