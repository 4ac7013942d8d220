"""One model on one task: ask, keep the answers, score them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from ..files.opening import FilePath
from ..models.asking import UnansweredError, ask
from ..models.endpoint import TOO_LONG
from ..models.log import AnswerLog
from ..models.model import Model
from ..models.usage import Usage
from ..reports.comparison.compare import Comparison
from ..scoring.core.errors import option_text, warn
from ..scoring.core.label_metric import UNREADABLE, LabelMetric
from ..scoring.selection import MetricNames, options_by_metric, row_metric_class
from ..scoring.stance.labels import read_stance
from ..scoring.version import VERSION
from ..tasks.catalog import SIDE_TASK, STANCE_TASK, Task, load_task
from ..tasks.score import check_columns, compare_examples, task_examples, task_metrics
from .folder import RunFolder, read_run
from .method import STANCE_SOURCES, Method, Questioner, side_turns
from .pipeline import Stances, review_stances, stances_of_run, turn_examples, turn_ids
from .preview import Preview, preview
from .strategies import Question, Strategy


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """The keywords of `score_task`: which examples are asked about, and how answers are scored."""

    task: str
    split: str = "test"
    data_dir: FilePath | None = None
    split_file: FilePath | None = None
    recipe: str = "default"
    limit: int | None = None
    metrics: MetricNames = ()
    groups: str | bool = True
    by: str | Sequence[str] = ()
    baselines: bool = True
    options: Mapping[str, Any] = field(default_factory=dict)


class Evaluation:
    """Making one checks all that can be checked without the model, which may take long to load."""

    def __init__(self, scoring: Scoring, method: Method, output: FilePath) -> None:
        method.check(scoring.task)
        self.folder = RunFolder(output)
        self.task = load_task(
            scoring.task, scoring.split, scoring.data_dir, scoring.split_file, scoring.recipe, scoring.limit
        )
        self._scoring = replace(scoring, metrics=_reading_free_text(self.task, scoring))
        self._metrics = task_metrics(self.task, self._scoring.metrics, scoring.options)
        check_columns(self.task, scoring.groups, scoring.by)
        self._method = method
        is_from_run = method.stances not in STANCE_SOURCES
        self._stances = stances_of_run(method.stances, self.task.rows) if is_from_run else None

    def preview(self, model: Model) -> Preview:
        """What `finish` would ask. Nothing is asked or written."""
        questioner, classifier = self._questioners(model)
        # Before the stances are predicted, the gold ones stand in for them.
        stages = [(questioner.strategy, self._questions(questioner, self._stances))]
        if classifier:
            stages.insert(0, (classifier.strategy, self._turn_questions(classifier)))
        with AnswerLog(self.folder.log_path, model, read_only=True) as log:
            self.folder.check(log, self._record(model, questioner, classifier))
            return preview(stages, log)

    def finish(self, model: Model, tell: Callable[[str], object] = str) -> Comparison:
        """`tell` hears the notes that the report also holds."""
        questioner, classifier = self._questioners(model)
        record = self._record(model, questioner, classifier)
        stances, usage, notes = self._stances, Usage(), [self._description(model)]
        first, questions = (
            (classifier, self._turn_questions(classifier))
            if classifier
            else (questioner, self._questions(questioner, stances))
        )
        first.strategy.check(questions)
        with AnswerLog(self.folder.log_path, model) as log:
            self.folder.begin(log, record)
            if classifier:
                answers, record["truncated_turns"] = _answers(classifier.strategy, questions, log, usage)
                stances = {id_: read_stance(answer) for id_, answer in answers.items()}
                questions = self._questions(questioner, stances)
                questioner.strategy.check(questions)
            if stances is not None:
                record["stances"] = review_stances(self.task.rows, stances)
            predictions, record["truncated"] = _answers(questioner.strategy, questions, log, usage)
            counts = asdict(usage) | {"unreadable": self._unreadable(list(predictions.values()))}
            self.folder.write_predictions(record | {"usage": counts}, predictions)
            notes += [usage.summary, *_stance_notes(record)]
            for note in notes:
                tell(note)
            for warning in (warnings := [*usage.warnings, *_input_warnings(record, questions)]):
                warn(warning)
            examples = task_examples(self.task, {model.name: list(predictions.values())})
            how = {name: getattr(self._scoring, name) for name in ("groups", "by", "baselines")}
            comparison = compare_examples(examples, self._metrics, self.task, notes=notes + warnings, **how)
            self.folder.write_result(comparison)
        return comparison

    def _unreadable(self, answers: list[str]) -> int:
        """How many name no class. They count as wrong, so a table must say so."""
        metric = self._metrics[0]
        if not isinstance(metric, LabelMetric):
            return 0
        rows = metric.statistics({"predictions": answers, "references": self.task.references})
        return int(metric.confusion(rows)[..., UNREADABLE].sum())

    def _questioners(self, model: Model) -> tuple[Questioner, Questioner | None]:
        """The task's, and in a pipeline that of the stances."""
        questioner = Questioner(self.task, self._method, model, self._train(self.task.name))
        if self._method.stances != "predicted":
            return questioner, None
        turns = self._load(STANCE_TASK, self.task.split)
        return questioner, Questioner(turns, self._method.for_stances, model, self._train(STANCE_TASK))

    def _train(self, name: str) -> Task | None:
        return self._load(name, "train") if self._method.shots else None

    def _load(self, name: str, split: str) -> Task:
        return load_task(name, split, self._scoring.data_dir, self._scoring.split_file)

    def _turn_questions(self, classifier: Questioner) -> list[Question]:
        return [classifier.question(example) for example in turn_examples(self.task.rows)]

    def _questions(self, questioner: Questioner, stances: Stances | None) -> list[Question]:
        questions = []
        for example, row, reference in zip(
            self.task.inputs, self.task.rows, self.task.references, strict=True
        ):
            turns = None
            if self._method.stances != "none":
                own = row["stances"] if stances is None else [stances.get(id_) for id_ in turn_ids(row)]
                turns = side_turns(row, own)
            questions.append(questioner.question(example, turns, [] if self.task.is_stance else [reference]))
        return questions

    def _record(self, model: Model, questioner: Questioner, classifier: Questioner | None) -> dict[str, Any]:
        """What is under "model" and "method" cannot change within a folder."""
        method, scoring = self._method, self._scoring
        stances = method.stances
        if stances not in STANCE_SOURCES:
            stances = f"predicted in {Path(stances).resolve().name} by {read_run(stances).name}"
        paths = {name: getattr(scoring, name) for name in ("data_dir", "split_file")}
        return {
            "name": model.name,
            "model": model.settings | {"kind": model.kind, "origin": model.origin},
            "method": {
                "task": self.task.name,
                "split": self.task.split,
                "data": self.task.corpus.signature,
                "prompt": questioner.template,
                "stance_prompt": classifier and classifier.template,
                "shots": method.shots,
                "seed": method.seed if method.shots else None,
                "strategy": method.strategy,
                "frames": questioner.strategy.frames,
                "context_tokens": model.window,
                "counted_in": model.window and model.unit,
                "stances": stances,
            },
            "scoring": vars(scoring)
            | {name: path and Path(path).expanduser().resolve() for name, path in paths.items()},
            "versions": _versions(),
        }

    def _description(self, model: Model) -> str:
        method = self._method
        prompt = "orchid-eval's own, not the paper's" if method.prompt is None else "the user's"
        if (
            method.prompt is None
            and model.kind != "chat"
            and (model.kind == "classifier") == self.task.is_stance
        ):
            prompt = "none"
        stances = f"; stances: {method.stances}" if self.task.name == SIDE_TASK else ""
        return f"Prompt: {prompt}; shots: {method.shots}; strategy: {method.strategy}{stances}."


def _reading_free_text(task: Task, scoring: Scoring) -> dict[str, dict[str, Any]]:
    """Each metric with its own options, and its `free_text_option` on unless the user set that."""
    added = options_by_metric(scoring.metrics, {}) if scoring.metrics else {}
    own: dict[str, dict[str, Any]] = {name: {} for name in task.metrics}
    own |= {row_metric_class(name).name: options for name, options in added.items()}
    for name, options in own.items():
        if (option := row_metric_class(name).free_text_option) not in scoring.options:
            options.setdefault(option, True)
    return own


def _answers(
    strategy: Strategy, questions: list[Question], log: AnswerLog, usage: Usage
) -> tuple[dict[str, str], dict[str, Any]]:
    """The answers by example, and how much of the inputs was cut."""
    jobs = {question.example: strategy.job(question) for question in questions}
    try:
        predictions = ask(strategy.model, log, jobs, usage)
    except UnansweredError as error:
        if TOO_LONG.search(error.reason):
            window = option_text("context_tokens")
            fix = f"use a new folder, a lower {window}," if strategy.model.window else f"add {window}"
            error.args = (
                f"{error} If a text is too long, {fix} and {option_text('strategy', 'truncate')}, or for "
                "summaries iterative or hierarchical.",
            )
        raise
    unread = [found.unread for found in predictions.values() if found.unread]
    cut = {"inputs": len(unread), "of": len(questions), "unread": sum(unread) / max(len(unread), 1)}
    return {example: found.text for example, found in predictions.items()}, cut


def _stance_notes(record: Mapping[str, Any]) -> list[str]:
    if not (found := record.get("stances")):
        return []
    return [
        f"Stance accuracy is {found['accuracy']:.1%} over {found['turns']:,} turns. The inputs lost "
        f"{found['lost']:.1%} of each side's text, and {found['foreign']:.1%} of them is foreign."
    ]


def _input_warnings(record: Mapping[str, Any], questions: list[Question]) -> list[str]:
    warnings = [
        f"{cut['inputs']:,} of {cut['of']:,} {what} were cut to fit the window, and lost "
        f"{cut['unread']:.0%} of their characters on average."
        for key, what in (("truncated_turns", "turns to classify"), ("truncated", "inputs"))
        if (cut := record.get(key)) and cut["inputs"]
    ]
    if blank := sum(not question.text.strip() for question in questions):
        warnings.append(f"{blank:,} of {len(questions):,} inputs are empty, and the model was asked anyway.")
    return warnings


def _versions() -> dict[str, str]:
    versions = {"orchid-eval": VERSION}
    for package in ("openai", "transformers", "torch"):
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions
