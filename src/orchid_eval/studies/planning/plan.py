"""Write a study's files without ever replacing one, and say what was planned."""

import os
import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...files.formats.row_writers import check_rows_output
from ...files.messages import counted
from ...files.writing import check_output, write_bytes
from ...reports.printable import Printable
from ...reports.table_formats import escape, lay_out
from ...scoring.core.errors import InputError, option_text, shown
from ..storage.store import study_bytes
from ..study import Study
from .sheets import summary_columns, write_mturk_batch, write_spreadsheet


def write_plan(study: Study, path: Path, sheet: Path | None, batch: Path | None) -> list[Path]:
    """Write all of the files or none, and return their paths."""
    if path == Path("-") or Path("-") in (sheet, batch):
        raise InputError("A plan is written to files, not to standard output. Give each a name.")
    if batch and batch.suffix.lower() != ".csv":
        raise InputError(f"Mechanical Turk reads CSV alone. Give {batch} a name that ends in .csv.")
    if sheet:
        check_rows_output(sheet)
    # SQLite would play a former study's journal into the new file.
    if (journal := Path(f"{path}-journal")).exists():
        raise InputError(f"{journal} belongs to another study of that name. Choose another name.")
    try:
        content = study_bytes(study)
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise InputError(f"A name or text is not valid Unicode, near {shown(near)}. Mend it.") from None
    sheet_files = [sheet, sheet.with_name(f"{sheet.stem}.guide.txt")] if sheet else []
    batch_files = [batch, batch.with_name(f"{batch.stem}.layout.html")] if batch else []
    paths = [path, *sheet_files, *batch_files]
    if len(set(map(os.path.realpath, paths))) < len(paths):
        output, csv, mturk = map(option_text, ("output", "csv", "mturk"))
        raise InputError(f"{output}, {csv} and {mturk} must name different files.")
    with ExitStack() as on_failure:
        for new_file in paths:
            _create(new_file)
            on_failure.callback(new_file.unlink, missing_ok=True)
        if sheet:
            write_spreadsheet(study, *sheet_files)
        if batch:
            write_mturk_batch(study, *batch_files)
        write_bytes(path, content)
        on_failure.pop_all()
    return paths


def _create(path: Path) -> None:
    """Take the name by creating an empty file, which also holds against a second `plan` at the same time."""
    check_output(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise InputError(
            f"{path} exists and may hold answers, so it is never replaced. Choose another name."
        ) from None


class StudyPlan(Printable):
    """A planned study. It stands for its study file wherever a path is taken, as in `judge(plan, ...)`.

    `to_dict()` gives its design and its files. `to_pandas()` has a row for each item, and names the systems,
    so it is not for raters.
    """

    def __init__(self, study: Study, paths: Sequence[Path], notes: Sequence[str]) -> None:
        self._study, self._paths, self._notes = study, paths, notes
        # A notebook may change its working folder before the plan is used.
        self._file = paths[0].absolute()

    def __fspath__(self) -> str:
        return str(self._file)

    def to_dict(self) -> dict[str, Any]:
        study, rules = self._study, self._study.rules
        return {
            "format": 1,
            "kind": rules.kind,
            "scale": [rules.lowest, rules.highest] if rules.kind == "likert" else None,
            "show": study.size,
            "systems": list(study.items[0].document.summaries),
            "aspects": [aspect.name for aspect in study.aspects],
            "documents": len(study.documents),
            "items": len(study.items),
            "raters": rules.raters_per_item,
            "max_items": rules.items_per_rater,
            "answers": study.answers_planned,
            "places": study.places_needed,
            "seed": rules.seed,
            "files": list(map(str, self._paths)),
            "notes": list(self._notes),
        }

    def to_text(self, format: str = "table") -> str:
        plan = self.to_dict()
        places, items = plan["places"], plan["items"]
        asked = f"{plan['show']} summaries an item"
        if plan["scale"]:
            asked = "ratings from {} to {}".format(*plan["scale"])
        share = counted(min(items, plan["max_items"] or items), "item")
        study_file = shlex.quote(plan["files"][0])
        step = f"{plan['kind']} {study_file} FILLED_SHEET..." if plan["files"][1:] else f"serve {study_file}"
        facts = [
            ("kind", f"{plan['kind']}, {asked}"),
            ("systems", ", ".join(plan["systems"])),
            ("aspects", ", ".join(plan["aspects"])),
            ("items", f"{items:,} on {counted(plan['documents'], 'document')}, seed {plan['seed']}"),
            ("answers", f"{plan['answers']:,} ({plan['raters']} an item)"),
            ("raters", f"{places:,}, with up to {share} each; on Prolific, open {counted(places, 'place')}"),
            *(("note", note) for note in plan["notes"]),
            ("wrote", ", ".join(plan["files"])),
            ("next", f"orchid-eval human {step}"),
        ]
        if format != "table":
            return lay_out(["plan", "value"], facts, format)
        return "\n".join(f"{label:<11}{escape(fact)}" for label, fact in facts)

    def _records(self) -> list[dict[str, Any]]:
        study = self._study
        systems = [f"system_{letter}" for letter in study.letters] or ["system"]
        header = ["code", "document", *systems, "source", *summary_columns(study)]
        rows = (
            [item.code, item.document.name, *item.systems, item.document.source, *item.summaries]
            for item in study.items
        )
        return [dict(zip(header, row, strict=True)) for row in rows]
