"""Which model, layer and baseline to use. The defaults are read from the bert-score package."""

import re
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, shown
from ..encoders.loading import model_name

# The Hub moved bert-score's short names to these owners. Anyone else's namesake is another model.
_OWNERS = ("google-bert", "FacebookAI", "distilbert", "albert", "xlnet", "google-t5", "openai-community")


class ModelChoice(NamedTuple):
    source: str  # A Hub name or a folder.
    name: str
    layer: int
    baseline: tuple[float, ...] | None  # Precision, recall and F1 of unrelated sentences.


def choose_model(
    lang: str | None, model_type: str | None, layer: int | None, baseline_path: str | None
) -> ModelChoice:
    import bert_score
    from bert_score.utils import lang2model, model2layers

    language = None if lang is None else _language(lang)
    source = model_type or re.sub(r"\Abert-", "google-bert/bert-", lang2model[language])
    is_folder = Path(source).is_dir()
    if not is_folder and source.startswith((".", "/")):
        raise InputError(f"model_type is {source!r}, but there is no such folder.")
    name = model_name(source) if is_folder else _short_name(source)
    is_known = not is_folder and name in model2layers
    if layer is None:
        if not is_known:
            raise InputError(
                f"bert-score has no tuned layer for {source!r}. Give num_layers: for instance 9 for a copy "
                "of multilingual BERT, or 8 for one of Chinese BERT."
            )
        layer = model2layers[name]
    if baseline_path is not None:
        baseline = _read_baseline(Path(baseline_path), layer)
        if baseline is None:
            raise InputError(f"baseline_path {baseline_path!r} has no row for layer {layer}.")
        return ModelChoice(source, name, layer, baseline)
    baselines = Path(bert_score.__file__).parent / "rescale_baseline"
    # Without a language, a model that has baselines for just one is taken to be used on that one.
    files = list(baselines.glob(f"{language or '*'}/{name}.tsv")) if is_known else []
    return ModelChoice(source, name, layer, _read_baseline(files[0], layer) if len(files) == 1 else None)


def _language(lang: str) -> str:
    """Return the language's code. For "zh-CN" or "chinese", bert-score would take multilingual BERT."""
    code = lang.strip().lower()
    if code == "en-sci":
        return code
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]+)*", code)
    if not match or match[1] in ("cn", "ch", "zho", "chi", "fra", "fre", "eng"):
        raise InputError(f'lang is {shown(lang)}. Give a two-letter language code, such as "fr" or "zh".')
    return match[1]


def _short_name(source: str) -> str:
    owner, _, name = source.partition("/")
    return name if owner in _OWNERS else source


def _read_baseline(file: Path, layer: int) -> tuple[float, ...] | None:
    try:
        lines = file.read_text(encoding="utf-8-sig").upper().splitlines()
        cells = ([cell.strip(' "') for cell in re.split("[,;\t]", line)] for line in lines)
        header, *body = list(filter(any, cells)) or [[]]
        if any(len(row) != len(header) for row in body):
            raise ValueError("its lines differ in their number of cells")
        table = (dict(zip(header, row, strict=True)) for row in body)
        rows = [row for row in table if float(row["LAYER"]) == layer]
        values = tuple(float(row[key]) for row in rows for key in "PRF")
    except (OSError, ValueError, KeyError) as error:
        cause = f"no column {error}" if isinstance(error, KeyError) else error
        raise InputError(
            f"Cannot read the baseline {str(file)!r} ({cause}). Give a UTF-8 file in bert-score's form: a "
            "first line LAYER,P,R,F, then rows such as 9,0.626,0.626,0.625."
        ) from None
    if len(rows) > 1 or not all(-1 <= value < 1 for value in values):
        raise InputError(f"The baseline {str(file)!r} needs one row for layer {layer}, with values below 1.")
    return values or None
