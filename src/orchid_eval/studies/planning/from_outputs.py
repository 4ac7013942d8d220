"""Plan a study of the systems' outputs, warning of what is cheap to mend before people have rated."""

from collections.abc import Mapping, Sequence

from ...analysis.comparison.pairing import pairing_doubts
from ...files.messages import counted
from ...files.predictions.systems import Examples
from ...scoring.core.errors import InputError, option_text, warn
from ...scoring.text.decoding_faults import seem_swapped
from ..study import Aspect, Rules, Study
from .design import design
from .plan import choose_documents

REFERENCE = "reference"


def plan_study(
    examples: Examples,
    rules: Rules,
    aspects: list[Aspect],
    *,
    show: int | None = None,
    documents: int | None = None,
    with_reference: bool = False,
) -> Study:
    """A study of `documents` examples drawn at random (default: all), with `show` summaries an item."""
    sources, systems = examples.sources or [], examples.systems
    if with_reference:
        if REFERENCE in systems:
            raise InputError(f"A system is already named {REFERENCE!r}. Rename its file or its column.")
        systems = systems | {REFERENCE: _first_references(examples.references or [])}
    _review_sources(systems, sources)
    names = examples.ids or [str(number) for number in range(1, len(sources) + 1)]
    chosen = choose_documents(names, sources, systems, documents, rules.seed)
    size = 1 if rules.kind == "likert" else show or 2
    if len(systems) < size:
        raise InputError(
            f"Each item compares {size} summaries, but the files hold {counted(len(systems), 'system')}. "
            f"Add a system's file, or the references with {option_text('references')}."
        )
    study = design(rules, aspects, chosen, size)
    same = sum(len(set(item.summaries)) == 1 for item in study.items)
    if same and size == 2 and not rules.allow_ties:
        ties = option_text("ties", True)
        warn(f"The two summaries are the same in {counted(same, 'item')}. {ties} would let raters say so.")
    return study


def _review_sources(systems: Mapping[str, Sequence[str]], sources: Sequence[str]) -> None:
    if any(seem_swapped(texts, sources) for texts in systems.values()):
        both = " and ".join(map(option_text, ("sources", "references")))
        warn(f"Some summaries are far longer than their sources. Check that {both} are not swapped.")
    for doubt in pairing_doubts(
        {name: {"predictions": texts, "sources": sources} for name, texts in systems.items()}
    ):
        warn(doubt)


def _first_references(references: Sequence[str | Sequence[str]]) -> list[str]:
    rows = [[row] if isinstance(row, str) else row for row in references]
    if any(len(row) > 1 for row in rows):
        warn("Where a document has several references, raters see the first.")
    return [next(iter(row), "") for row in rows]
