"""How well each metric agrees with people: the figures of docs/agreement.md and of faithfulness's card."""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from harness import require_close
from labelled_data import Labelled, abstracts, changed_sentences, memerag, ocnli, rated_summaries
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

import orchid_eval
from orchid_eval.scoring.faithfulness.metric import Faithfulness
from orchid_eval.scoring.faithfulness.support import WEIGHTS

RESAMPLES, FOLDS, ORANGESUM_SAMPLE = 1000, 10, 100
ROUGE_SETTINGS = {
    "zh": [{"tokenizer": "char"}, {}, {"compat": "rouge"}, {"compat": "rouge-score"}],
    "fr": [{}, {"use_stemmer": True}, {"compat": "rouge-score"}],
}


def estimate(statistic: Callable[..., float], groups: Sequence[str], *columns: Sequence[float]) -> str:
    """With a 95 % interval, from resampling whole groups."""
    columns = [np.asarray(column) for column in columns]
    members = [np.flatnonzero(np.asarray(groups) == group) for group in dict.fromkeys(groups)]
    picks = np.random.default_rng(0).integers(len(members), size=(RESAMPLES, len(members)))
    samples = (np.concatenate([members[group] for group in pick]) for pick in picks)
    low, high = np.nanpercentile(
        [statistic(*(column[rows] for column in columns)) for rows in samples], [2.5, 97.5]
    )
    return f"{statistic(*columns):.3f} [{low:.2f}, {high:.2f}]"


def table(title: str, header: Sequence[str], rows: Iterator[Sequence[str]]) -> Iterator[str]:
    yield f"\n{title}\n"
    for cells in [header, ["---"] * len(header), *rows]:
        yield f"| {' | '.join(cells)} |"


def pearson(first: np.ndarray, second: np.ndarray) -> float:
    with np.errstate(invalid="ignore"):  # Stock ROUGE-2 can be 0 on a whole resample of Chinese.
        return np.corrcoef(first, second)[0, 1]


def each_example(name: str, **keywords: object) -> dict[str, list[float]]:
    return orchid_eval.score(name, **keywords, use_aggregator=False, details=True, resamples=0)


def content_rows(language: str) -> Iterator[list[str]]:
    data = rated_summaries(language)
    texts = {"predictions": data["prediction"], "references": data["reference"]}
    focus, coverage = (np.array(data[name], dtype=float) for name in ("focus", "coverage"))
    scores = {}
    for options in ROUGE_SETTINGS[language]:
        result = each_example("chinese_rouge" if language == "zh" else "french_rouge", **texts, **options)
        setting = ", ".join(f"{name}={value}" for name, value in options.items()) or "default"
        for key in ("rouge1", "rouge2", "rougeL"):
            scores[f"{key}, {setting}"] = [result[key + part] for part in ("_precision", "_recall", "")]
    result = each_example("multilingual_bertscore", **texts, lang=language)
    scores["BERTScore"] = [result[key] for key in ("precision", "recall", "f1")]
    for name, columns in scores.items():
        pairs = zip(columns, (focus, coverage, focus + coverage), strict=True)
        lead = estimate(
            lambda own, usual, ratings: pearson(own, ratings) - pearson(usual, ratings),
            *(data["id"], columns[2], scores["rouge1, default"][2], focus + coverage),
        )
        yield [name, *(estimate(pearson, data["id"], *pair) for pair in pairs), lead]


def features(data: Labelled) -> np.ndarray:
    """A row for each labelled text: the mean over its sentences, of which nearly all have one."""
    rows = [[] for _ in data.sentences]
    for check in Faithfulness().checks({"predictions": data.sentences, "sources": data.sources}):
        rows[check.claim.row].append(check.features)
    return np.array([np.mean(own, axis=0) for own in rows])


def fit(inputs: np.ndarray, labels: np.ndarray, sets: np.ndarray) -> LogisticRegression:
    """Each set counts as much as the other."""
    return LogisticRegression(C=np.inf).fit(inputs, labels, len(sets) / np.bincount(sets)[sets])


def support_rows(datasets: Sequence[Labelled]) -> Iterator[list[str]]:
    inputs = np.concatenate([features(data) for data in datasets])
    _, _, labels, groups = (np.concatenate(column) for column in zip(*datasets, strict=True))
    sets = np.repeat(range(len(datasets)), [len(data.sentences) for data in datasets])
    held_out = np.zeros(len(labels))
    for train, test in GroupKFold(FOLDS, shuffle=True, random_state=0).split(inputs, labels, groups):
        held_out[test] = fit(inputs[train], labels[train], sets[train]).decision_function(inputs[test])
    whole = fit(inputs, labels, sets)
    for ours, fitted in zip(WEIGHTS, [*whole.intercept_, *whole.coef_[0]], strict=True):
        require_close("A weight of faithfulness, beside its fit", ours, fitted, 0.01)

    def scored(name: str, key: str) -> np.ndarray:
        results = (each_example(name, predictions=data.sentences, sources=data.sources) for data in datasets)
        return np.concatenate([result[key] for result in results])

    def row(name: str, statistic: Callable[..., float], values: np.ndarray) -> list[str]:
        parts = (sets == number for number in range(len(datasets)))
        return [name, *(estimate(statistic, groups[part], labels[part], values[part]) for part in parts)]

    scores = scored("faithfulness", "faithfulness")
    yield row("faithfulness", roc_auc_score, scores)
    yield row("faithfulness, cross-validated", roc_auc_score, held_out)
    yield row("the NLI model alone", roc_auc_score, inputs[:, 0])
    yield row("overlap with the evidence alone", roc_auc_score, inputs[:, 1])
    yield row("word pairs found in the source", roc_auc_score, 1 - scored("abstractiveness", "novel_2grams"))
    is_flagged = scores < Faithfulness.threshold
    yield row("share of unsupported sentences flagged", lambda label, flag: flag[~label].mean(), is_flagged)
    yield row("share of supported sentences flagged", lambda label, flag: flag[label].mean(), is_flagged)


def change_rows() -> Iterator[list[str]]:
    for language in ("fr", "zh"):
        sources, *versions = zip(*changed_sentences(language), strict=True)
        original, changed = (
            np.array(each_example("faithfulness", predictions=texts, sources=sources)["faithfulness"])
            for texts in versions
        )
        counts = (changed < original, changed < Faithfulness.threshold, original < Faithfulness.threshold)
        yield [language, str(len(sources)), *(str(count.sum()) for count in counts), f"{original.mean():.2f}"]


def orangesum_tables() -> str:
    gold, barthez, sources = (
        abstracts(name)[:ORANGESUM_SAMPLE] for name in ("gold", "barthez", "source_documents")
    )
    systems = {"references": gold, "barthez": barthez}
    return str(
        orchid_eval.compare(["faithfulness", "abstractiveness"], systems, sources=sources, details=True)
    )


def report() -> Iterator[str]:
    # The rated summaries hold [UNK], and are scored as the raters saw them.
    warnings.simplefilter("ignore", orchid_eval.ScoreWarning)
    header = [
        "score",
        "precision with focus",
        "recall with coverage",
        "F1 with their sum",
        "lead over the default",
    ]
    for language in ROUGE_SETTINGS:
        yield from table(f"Pearson's r with ratings of content, {language}", header, content_rows(language))
    header = ["score", "MEMERAG (fr)", "OCNLI (zh)"]
    yield from table("AUC on labels of support", header, support_rows([memerag(), ocnli()]))
    header = [
        "language",
        "pairs",
        "changed scores lower",
        "changed flagged",
        "original flagged",
        "original's mean",
    ]
    yield from table("Sentences with one model-written change", header, change_rows())
    yield f"\nThe first {ORANGESUM_SAMPLE} abstracts of OrangeSum's test set\n\n{orangesum_tables()}"
