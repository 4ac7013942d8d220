"""Take the references, sources and predictions out of aligned tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ...scoring.core.errors import InputError, option_text, shown, warn
from ...scoring.stance.labels import canonical_label
from ..cells import cell_text
from ..messages import listed
from ..table import Table
from . import roles, values
from .chats import CHAT_COLUMN, with_chat_answers
from .roles import PREDICTION, SOURCE


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """What the user said about the files. A file that lacks a named column falls back on the usual names."""

    prediction_columns: Sequence[str] = ()
    reference_columns: Sequence[str] = ()
    source_column: str | None = None
    id_column: str | None = None
    ignore_ids: bool = False
    encoding: str | None = None
    sheet: str | None = None

    def named(self) -> dict[str, str]:
        """Return each column that was named, with its option."""
        by_option = {
            "prediction_column": self.prediction_columns,
            "reference_column": self.reference_columns,
            "source_column": [self.source_column],
            "id_column": [self.id_column],
        }
        return {name: option for option, names in by_option.items() for name in names if name is not None}


class ColumnPicker:
    """Picks the column for each side, and remembers it, so that no column is scored against itself."""

    def __init__(self, options: FileOptions, labels: bool, predicted: Sequence[Table]) -> None:
        self._options, self._labels, self._predicted = options, labels, list(dict.fromkeys(predicted))
        self._reference = roles.LABEL_REFERENCE if labels else roles.TEXT_REFERENCE
        self._given_out: dict[Table, list[str]] = {}
        self._gold_columns: list[values.TableHeader] = []
        self.input_tables: dict[str, Table] = {}

    def references(self, tables: Sequence[Table]) -> list[Any]:
        named = self._options.reference_columns
        found = [(t, h) for t in tables for h in roles.columns_for(t, self._reference, named, self._taken(t))]
        self._gold_columns = found
        self.input_tables.setdefault("references", tables[0])
        found = [(with_chat_answers(table, header), header) for table, header in found]
        return values.label_references(found) if self._labels else values.text_references(found)

    def own_references(self) -> list[Any]:
        """Return the references that the prediction files hold, on which those files must agree."""
        holders = [table for table in self._predicted if self._own(table)]
        if not holders:
            first = self._predicted[0]
            is_wide = len(first.columns) > 1
            in_column = f", or name their column with {option_text('reference_column')}: {first.listing()}"
            raise InputError(
                f"There are no references in {listed([table.name for table in self._predicted])}. "
                f"Give their file with {option_text('references')}{in_column if is_wide else ''}.",
                option="reference_column" if is_wide else "references",
            )
        gold, *others = (self.references([table]) for table in holders)
        for table, other in zip(holders[1:], others, strict=True):
            if rows := _differing(other, gold):
                raise table.error(
                    rows,
                    f"the references differ from those of {holders[0].name}. Check that both list the same "
                    f"examples in the same order, then choose with {option_text('references')}.",
                )
        self._given_out |= {table: self._own(table) for table in holders}
        return gold

    def review_order(self, tables: Sequence[Table], gold: list[Any]) -> None:
        """Warn if the references in a prediction file show that its rows are in another order."""
        for table in dict.fromkeys(tables):
            if (own := self._own(table)) and table.find(*self._options.prediction_columns, *PREDICTION.names):
                cells = values.label_cells(table, own[0]) if self._labels else table.columns[own[0]]
                known = set(map(_comparable, gold))
                if moved := [row for row in _differing(cells, gold) if _comparable(cells[row]) in known]:
                    warn(
                        f"{table.places(moved)}: {shown(own[0])} holds the reference of another example. "
                        "Check that the rows are in the order of the references."
                    )

    def sources(self, table: Table) -> list[str]:
        named = [self._options.source_column] if self._options.source_column else []
        self.input_tables["sources"] = table
        return values.texts(table, roles.columns_for(table, SOURCE, named, self._taken(table))[0])

    def own_sources(self, tables: Sequence[Table]) -> list[str]:
        names = [self._options.source_column] if self._options.source_column else SOURCE.names
        for table in tables:
            if len(table.columns) > 1 and table.has_header and (header := table.find(*names)):
                documents = self.sources(table)
                self._given_out.setdefault(table, []).append(header)
                return documents
        raise InputError(
            f"The source texts are missing. Give their file with {option_text('sources')}, or their column "
            f"with {option_text('source_column')}.",
            option="sources",
        )

    def predictions(self, table: Table) -> dict[str, list[Any]]:
        named = self._options.prediction_columns
        has_own = table in self._given_out or table.find(*named, *PREDICTION.names)
        if not has_own and len(self._gold_columns) == 1:
            # A submission to a shared task is the gold file, with the system's answers in place of gold.
            named = list(filter(None, [roles.same_column(table, *self._gold_columns[0])]))
        headers = roles.columns_for(table, PREDICTION, named, self._taken(table))
        for header in headers:
            values.check_answered(table, [header])
        read = values.label_cells if self._labels else values.texts
        systems = {header: read(with_chat_answers(table, header), header) for header in headers}
        if not self._options.reference_columns:
            self._check_chats(table, list(systems.values()))
        return systems

    def _check_chats(self, table: Table, systems: list[list[Any]]) -> None:
        """Refuse chats to which a tool appended the model's answer, which would be scored against itself."""
        chat = table.find(CHAT_COLUMN) or ""
        if (table, chat) in self._gold_columns or chat in self._given_out.get(table, ()):
            answers = with_chat_answers(table, chat).columns[chat]
            if not all(_differing(answers, predictions) for predictions in systems):
                raise InputError(
                    f"In {table.name}, each chat ends with the prediction itself, not a reference. Give "
                    f"the references' file with {option_text('references')}, or their column with "
                    f"{option_text('reference_column')}.",
                    option="references",
                )

    def _own(self, table: Table) -> list[str]:
        """Return the headers under which a prediction file holds references."""
        if len(table.columns) < 2:
            return []
        named = table.find_all(self._options.reference_columns)
        return named or roles.candidates(table, self._reference, self._taken(table))[0]

    def _taken(self, table: Table) -> list[str]:
        """Return the headers that have a role already. One that the user named keeps that role."""
        if table not in self._given_out and len(roles.content_columns(table)) == 1:
            return []
        named = [
            name
            for name, option in self._options.named().items()
            if option != "prediction_column" or table in self._predicted
        ]
        return [*table.find_all(named), *self._given_out.get(table, ())]


def _comparable(reference: object) -> object:
    """Drop spaces and case, because scripts save references as their tokenizer decoded them."""
    return canonical_label("".join(cell_text(reference).split()))


def _differing(ours: list[Any], theirs: list[Any]) -> list[int]:
    pairs = enumerate(zip(ours, theirs, strict=True))
    return [row for row, (one, other) in pairs if one != other and _comparable(one) != _comparable(other)]
