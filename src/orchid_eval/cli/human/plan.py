"""`orchid-eval human plan`: design a study from the systems' outputs and their sources."""

import argparse
import math
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from ...analysis.comparison.pairing import pairing_doubts
from ...files.cells import name_key
from ...files.messages import counted
from ...files.predictions.systems import Given
from ...scoring.core.errors import InputError, shown, warn
from ...scoring.text.decoding_faults import seem_swapped
from ...studies.planning.design import design
from ...studies.planning.plan import choose_documents, write_plan
from ...studies.planning.presets import PRESETS, aspect_named
from ...studies.study import LETTERS, Aspect, Document, Rules, Study
from ...studies.wording import LANGUAGES
from ..flags.files import add_file_arguments, read_examples
from ..flags.task import add_task_arguments, print_notes, task_from

REFERENCE = "reference"
# An aspect's name becomes a column header and the name of a form field.
_ASPECT_NAME = re.compile(r"\w[\w -]{0,39}")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("systems", nargs="+", metavar="SYSTEM_FILE", help="each system's summaries")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="STUDY", help="the new study file"
    )
    parser.add_argument(
        "--csv", type=Path, metavar="FILE", help="also write a blind spreadsheet (.csv or .xlsx)"
    )
    parser.add_argument(
        "--mturk", type=Path, metavar="FILE", help="also write a Mechanical Turk batch and layout"
    )

    add = parser.add_argument_group("questions").add_argument
    add(
        "--preset",
        choices=PRESETS,
        help="a paper's kind and aspects: barthez compares pairs, orchid rates 1-5",
    )
    add("--kind", choices=("bws", "likert"), help="compare summaries, or rate each (default: the preset's)")
    add(
        "--aspect",
        action="append",
        default=[],
        metavar="NAME[=GUIDANCE]",
        help="add or reword one; repeatable",
    )
    add("--lang", choices=LANGUAGES, default="en", help="the raters' language (default: en)")
    add("--instructions", default="", metavar="TEXT", help="shown to raters above every item")
    add("--show", type=_whole(2, len(LETTERS)), metavar="N", help="bws: summaries on a screen (default: 2)")
    add("--ties", action="store_true", help="bws: let raters call a pair equal")
    add(
        "--scale",
        type=_whole(0, 10),
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="likert: within 0-10 (default: 1 5)",
    )

    add = parser.add_argument_group("design").add_argument
    add("--documents", type=_whole(1), metavar="N", help="draw this many documents (default: all)")
    add("--raters", type=_whole(1), default=3, metavar="N", help="raters for each item (default: 3)")
    add("--max-items", type=_whole(1), metavar="N", help="the most items that the page gives one rater")
    add(
        "--with-reference",
        action="store_true",
        help=f"judge the reference too, as {REFERENCE!r}; -r implies it",
    )
    add("--seed", type=_whole(0), default=0, metavar="N", help="default: 0")
    add_file_arguments(parser)
    add_task_arguments(parser, recipe=False)


def run(arguments: argparse.Namespace) -> None:
    rules, aspects = _rules(arguments), _aspects(arguments)
    documents = _documents(arguments)
    systems = list(documents[0].summaries)
    size = 1 if rules.kind == "likert" else arguments.show or 2
    if len(systems) < size:
        raise InputError(
            f"Each item compares {size} summaries, but the files hold {counted(len(systems), 'system')}. "
            "Add a system's file, or the references with -r."
        )
    study = design(rules, aspects, documents, size)
    same = sum(len(set(item.summaries)) == 1 for item in study.items)
    if same and size == 2 and not rules.allow_ties:
        warn(f"The two summaries are the same in {counted(same, 'item')}. --ties would let raters say so.")
    paths = write_plan(study, arguments.output, arguments.csv, arguments.mturk)
    print(_description(study, systems, len(documents)))
    print(f"wrote      {', '.join(map(str, paths))}")
    print(f"next       orchid-eval human serve {shlex.quote(str(arguments.output))}")


def _whole(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not least <= (number := int(text)) <= most:
            bound = f"at least {least}" if number < least else f"at most {most}"
            raise argparse.ArgumentTypeError(f"must be {bound}")
        return number

    return whole_number


def _rules(arguments: argparse.Namespace) -> Rules:
    if not (arguments.kind or arguments.preset):
        raise InputError(
            "Say what raters are asked: --preset barthez, --preset orchid, or --kind and --aspect."
        )
    kind = arguments.kind or PRESETS[arguments.preset].kind
    for flag, its_kind in (("show", "bws"), ("ties", "bws"), ("scale", "likert")):
        if getattr(arguments, flag) and kind != its_kind:
            raise InputError(f"--{flag} is for --kind {its_kind}, and this study is {kind}.")
    if arguments.ties and arguments.show not in (None, 2):
        raise InputError("--ties is for pairs. Leave out --show or --ties.")
    lowest, highest = arguments.scale or (1, 5)
    if lowest >= highest:
        raise InputError("--scale takes the lowest rating and then the highest, as in --scale 1 7.")
    return Rules(
        kind=kind,
        language=arguments.lang,
        instructions=arguments.instructions,
        raters_per_item=arguments.raters,
        items_per_rater=arguments.max_items,
        allow_ties=arguments.ties,
        lowest=lowest,
        highest=highest,
        seed=arguments.seed,
    )


def _aspects(arguments: argparse.Namespace) -> list[Aspect]:
    aspects: dict[str, Aspect] = {}
    for given in [*(PRESETS[arguments.preset].aspects if arguments.preset else ()), *arguments.aspect]:
        name, _, guidance = (part.strip() for part in given.partition("="))
        if not _ASPECT_NAME.fullmatch(name):
            raise InputError(
                f"--aspect {shown(given)}: a name has up to 40 letters, digits, spaces and hyphens, "
                'as in --aspect "coherence=The sentences follow from one another."'
            )
        # Sheets match headers loosely, so "Fluency" rewords "fluency" rather than standing beside it.
        key = name_key(name)
        aspects[key] = aspect_named(aspects[key].name if key in aspects else name, arguments.lang, guidance)
    if not aspects:
        raise InputError("Name what raters judge, with --aspect NAME or --preset.")
    return list(aspects.values())


def _documents(arguments: argparse.Namespace) -> list[Document]:
    given = None
    if task := task_from(arguments):
        if task.is_stance:
            raise InputError(
                f"{task.name} has labels, not summaries, so there is nothing for raters to judge."
            )
        print_notes(task.notes)
        given = Given(task.name, task.references, task.ids, task.sources)
    with_reference = arguments.with_reference or arguments.references or arguments.reference_column
    needs = ("sources", "references") if with_reference else ("sources",)
    examples = read_examples(arguments, arguments.systems, needs=needs, given=given)
    sources, systems = examples.sources or [], examples.systems
    if with_reference:
        if REFERENCE in systems:
            raise InputError(f"A system is already named {REFERENCE!r}. Rename its file or its column.")
        systems = systems | {REFERENCE: _first_references(examples.references or [])}
    _review_sources(systems, sources)
    names = examples.ids or [str(number) for number in range(1, len(sources) + 1)]
    return choose_documents(names, sources, systems, arguments.documents, arguments.seed)


def _review_sources(systems: Mapping[str, Sequence[str]], sources: Sequence[str]) -> None:
    """A mix-up of files is cheap to mend now, and costly once people have rated."""
    if any(seem_swapped(texts, sources) for texts in systems.values()):
        warn("Some summaries are far longer than their sources. Check that -s and -r are not swapped.")
    for doubt in pairing_doubts(
        {name: {"predictions": texts, "sources": sources} for name, texts in systems.items()}
    ):
        warn(doubt)


def _first_references(references: Sequence[str | Sequence[str]]) -> list[str]:
    rows = [[row] if isinstance(row, str) else row for row in references]
    if any(len(row) > 1 for row in rows):
        warn("Where a document has several references, raters see the first.")
    return [next(iter(row), "") for row in rows]


def _description(study: Study, systems: Sequence[str], documents: int) -> str:
    rules, items = study.rules, len(study.items)
    answers = items * rules.raters_per_item
    people = math.ceil(answers / min(items, rules.items_per_rater or items))
    task = (
        f"ratings from {rules.lowest} to {rules.highest}"
        if study.size == 1
        else f"{study.size} summaries an item"
    )
    facts = {
        "kind": f"{rules.kind}, {task}",
        "systems": ", ".join(systems),
        "aspects": ", ".join(aspect.name for aspect in study.aspects),
        "items": f"{items:,} on {counted(documents, 'document')}, seed {rules.seed}",
        "answers": f"{answers:,} ({rules.raters_per_item} an item), from at least {counted(people, 'rater')}",
    }
    return "\n".join(f"{label:<11}{fact}" for label, fact in facts.items())
