"""The benchmark tasks: for each, the inputs, the references and how they are scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ..analysis.comparison.findings import Origin
from ..corpora.catalog import LANGUAGES, filled_rows, read_corpus
from ..corpora.corpus import Corpus, Row, canonical_split
from ..files.opening import FilePath
from ..files.predictions.systems import Given
from ..scoring.core.errors import unknown_name
from ..scoring.core.options import check_option
from ..scoring.registry import metric_class
from .baselines import lead, majority, usual_sentence_count

RECIPES = ("default", "paper")
STANCE_TASK, SIDE_TASK = "orchid-stance", "orchid-summary-stance"


class Definition(NamedTuple):
    dataset: str
    config: str
    metric: str
    # What a system is given. Nothing here may hold the reference.
    input_fields: tuple[str, ...]
    # How a paper's table heads it.
    title: str


TASKS = {
    "orchid-stance": Definition(
        "orchid", "stance", "orchid_stance_f1", ("debate_id", "topic", "claim", "utterance"), "ORCHID stance"
    ),
    "orchid-summary": Definition(
        "orchid",
        "summary_overall",
        "chinese_rouge",
        ("debate_id", "topic", "claim", "text", "utterances"),
        "ORCHID summary",
    ),
    "orchid-summary-stance": Definition(
        "orchid",
        "summary_stance",
        "chinese_rouge",
        ("debate_id", "topic", "claim", "stance", "text", "side_text", "utterances"),
        "ORCHID summary by side",
    ),
    "orangesum-abstract": Definition(
        "orangesum", "abstract", "french_rouge", ("text",), "OrangeSum abstract"
    ),
    "orangesum-title": Definition("orangesum", "title", "french_rouge", ("text",), "OrangeSum title"),
}
_PAPER_OPTIONS: dict[str, dict[str, dict[str, Any]]] = {
    "orchid": {"chinese_rouge": {"compat": "rouge"}},
    "orangesum": {
        "french_rouge": {"compat": "rouge-score", "use_stemmer": False},
        "abstractiveness": {"compat": "barthez"},
    },
}


@dataclass(frozen=True)
class Task:
    """One split of a task. Every list has one entry an example."""

    name: str
    split: str
    recipe: str
    corpus: Corpus
    whole_split: list[Row]
    # How many of its first examples are taken. None if all are.
    limit: int | None = None

    @cached_property
    def rows(self) -> list[Row]:
        return self.whole_split[: self.limit]

    @property
    def given(self) -> Given:
        """What files of predictions are matched with."""
        first = f", first {self.limit:,}" if self.limit else ""
        whole = replace(self, limit=None).given if self.limit else None
        return Given(f"{self.name} ({self.split}{first})", self.references, self.ids, self.sources, whole)

    @property
    def is_stance(self) -> bool:
        return self.corpus.config == "stance"

    @property
    def language(self) -> str:
        return LANGUAGES[self.corpus.name]

    @property
    def ids(self) -> list[str]:
        return self._column("id")

    @property
    def references(self) -> list[str]:
        return self._column(self._reference_field)

    @property
    def sources(self) -> list[str]:
        return self._column("utterance" if self.is_stance else "text")

    @property
    def grouping(self) -> str | None:
        """The one of `columns` that resampling takes whole: examples of a debate are not independent."""
        return "debate_id" if "debate_id" in self.rows[0] else None

    @property
    def columns(self) -> dict[str, list[str]]:
        """What scores can be broken down by."""
        fields = {"side": "stance", "topic": "topic", "debate_id": "debate_id"}
        return {name: self._column(field) for name, field in fields.items() if field in self.rows[0]}

    @property
    def breakdown(self) -> str | None:
        """The one of `columns` that is reported without being asked for."""
        return "side" if "stance" in self.rows[0] else None

    @property
    def metrics(self) -> dict[str, dict[str, Any]]:
        """The task's metrics, each with its options."""
        metric = TASKS[self.name].metric
        return {metric: self.options(metric)}

    def options(self, metric: str) -> dict[str, Any]:
        """What the language and the recipe set for a metric, the task's own or one that the user adds."""
        language = {"lang": self.language} if "lang" in metric_class(metric).option_names() else {}
        return language | (_PAPER_OPTIONS[self.corpus.name].get(metric, {}) if self.recipe == "paper" else {})

    @property
    def signature(self) -> str:
        limit = f"|limit:{self.limit}" if self.limit else ""
        return f"{self.name}|split:{self.split}{limit}|recipe:{self.recipe}|data:{self.corpus.signature}"

    @property
    def notes(self) -> list[str]:
        """What to tell whoever reads the scores."""
        return self.corpus.notes

    def origin(self, notes: Sequence[str] = ()) -> Origin:
        return Origin(self.name, self.split, self.recipe, self.signature, [*self.notes, *notes], self.limit)

    @property
    def inputs(self) -> list[Row]:
        return [{field: row[field] for field in ("id", *TASKS[self.name].input_fields)} for row in self.rows]

    @property
    def extractable(self) -> list[str]:
        """What an extractive baseline picks its sentences from."""
        return self._column("side_text" if "side_text" in self.rows[0] else "text")

    @property
    def training_references(self) -> list[str]:
        """What a baseline may learn from: the train split, or the scored one if that has no rows."""
        return [row[self._reference_field] for row in self.corpus.splits.get("train") or self.whole_split]

    @property
    def baselines(self) -> dict[str, list[str]]:
        """Predictions worth showing beside a user's."""
        if self.is_stance:
            return {"majority": [majority(self.training_references)] * len(self.rows)}
        if self.corpus.name == "orangesum":
            return {"lead": lead(self.extractable, self.language, 1)}
        # One sentence says nothing about a score against a whole speech.
        count = usual_sentence_count(self.training_references, self.language)
        return {f"lead-{count}": lead(self.extractable, self.language, count)}

    @property
    def _reference_field(self) -> str:
        return "label" if self.is_stance else "summary"

    def _column(self, field: str) -> list[str]:
        return [row[field] for row in self.rows]


def definition(name: str) -> Definition:
    if name not in TASKS:
        raise unknown_name("task", name, TASKS)
    return TASKS[name]


def load_task(
    name: str,
    split: str = "test",
    data_dir: FilePath | None = None,
    split_file: FilePath | None = None,
    recipe: str = "default",
    limit: int | None = None,
) -> Task:
    """The arguments are those of `score_task`."""
    dataset, config, *_ = definition(name)
    check_option("limit", limit, int | None, least=1)
    if recipe not in RECIPES:
        raise unknown_name("recipe", recipe, RECIPES)
    split = canonical_split(split)
    corpus = read_corpus(dataset, config, split, data_dir, split_file)
    rows = filled_rows(corpus, split)
    return Task(name, split, recipe, corpus, rows, int(limit) if limit and limit < len(rows) else None)
