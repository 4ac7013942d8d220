"""Find which column of a table holds the predictions, the references or the sources."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...scoring.core.errors import option_text, shown, warn
from ...scoring.core.label_metric import UNREADABLE
from ...scoring.stance.labels import LabelReader
from ..cells import cell_text, name_key
from ..messages import quoted, settle
from ..nested import fields
from ..table import ONLY_COLUMN, Table, unnamed_column
from .chats import CHAT_COLUMN


class Role(NamedTuple):
    noun: str
    # The usual names, likeliest first. Case, accents, spaces and underscores do not count.
    names: tuple[str, ...]


def _names(words: str) -> tuple[str, ...]:
    """Return each word and its plural."""
    return tuple(f"{word}{plural}" for word in words.split() for plural in ("", "s"))


def _compounds(qualifiers: str) -> tuple[str, ...]:
    """Join each qualifier to each noun, as in gold_stance, stance_gold, "stance (gold)" and 真实立场."""
    return tuple(
        form.format(qualifier, noun)
        for noun in _NOUNS.split()
        for qualifier in qualifiers.split()
        if qualifier.isascii() == noun.isascii()
        for form in ("{0}_{1}", "{0}_{1}s", "{1}_{0}", "{1}({0})")
    )


_NOUNS = (
    "label stance class summary title headline answer output text "
    "标签 立场 类别 摘要 标题 答案 结果 输出 值 標籤 立場 類別 標題 結果 輸出"
)
_GOLD = (
    *_names("reference ref gold gold_label true_label y_true ground_truth gold_summary reference_summary"),
    *_names("参考 参考摘要 參考 référence résumé_de_référence"),
    *_compounds("gold golden true reference ref ground_truth gt actual expected correct"),
    *_compounds("真实 正确 标准 实际 参考 人工 真實 正確 標準 實際 參考"),
)
PREDICTION = Role(
    "prediction",
    (
        *_names(
            "prediction pred predict predicted predicted_label pred_label y_pred predicted_summary "
            "generated_summary output hypothesis hypotheses hyp generated_text generated generation "
            "summary_text model_output candidate response 预测 预测结果 預測 模型预测 résumé_généré"
        ),
        *_compounds("predicted pred predict prediction generated model system 预测 生成 模型 系统 預測 系統"),
        # lm-eval's samples, then the batch outputs of OpenAI and Anthropic.
        "filtered_resps",
        "response.body.choices.0.message.content",
        "response.body.choices.0.text",
        "response.body.output.content.text",
        "result.message.content.text",
    ),
)
# In a stance file, "target" is usually the topic; in a summary file, "label" may be a category.
TEXT_REFERENCE = Role("reference", (*_GOLD, *_names("summary summaries target label tgt résumé 摘要")))
LABEL_REFERENCE = Role("reference", (*_GOLD, *_names("label stance 标签 立场 標籤 立場 stance_1 target")))
SOURCE = Role("source", _names("source document article src text input prompt utterance 原文"))
# In a batch output, "id" is the service's own number for the request.
ID_NAMES = ("custom_id", "id", "example_id", "sample_id", "uid", "guid", "idx", "index", "编号")
USUAL_NAMES = (
    *PREDICTION.names,
    *TEXT_REFERENCE.names,
    *LABEL_REFERENCE.names,
    *SOURCE.names,
    *ID_NAMES,
    CHAT_COLUMN,
)

_USUAL_KEYS = frozenset(map(name_key, USUAL_NAMES))
_SCORED_KEYS = frozenset(map(name_key, (*PREDICTION.names, *TEXT_REFERENCE.names, *LABEL_REFERENCE.names)))
# A column with one of these names is not guessed to hold a side, unless the file has no other.
_BESIDE_THE_POINT = frozenset(
    map(name_key, (*_GOLD, *SOURCE.names, *_names("score confidence probability instruction topic")))
)
_EITHER_SIDE = _names("text label stance summary")
_ID_LIKE = re.compile(r"(?:^|[\W_])(?i:id)$|[a-z]I[dD]$")
# What pandas' index is called in a CSV file, in one that was read and saved again, and in Parquet.
PANDAS_INDEX_NAMES = (unnamed_column(1), "Unnamed: 0", "__index_level_0__")
_INDEX_KEYS = frozenset(map(name_key, (*ID_NAMES, *PANDAS_INDEX_NAMES[1:])))
_HEADER_LIKE = re.compile(r"[A-Za-z_][\w.-]{0,39}|0")
_NUMBERS = re.compile(r"[][\s,0-9.eE+-]*")
_FRACTION = re.compile(r"[.,][0-9]*[1-9]")


def looks_like_ids(header: str) -> bool:
    return bool(_ID_LIKE.search(header))


def possible_ids(table: Table) -> list[str]:
    """Return the headers of the columns that could name the rows: plain cells that are not scored."""
    if len(table.columns) == 1:
        return table.find_all(ID_NAMES)
    plain = [header for header, values in table.columns.items() if isinstance(values[0], str | int | float)]
    return [header for header in plain if name_key(header) not in _SCORED_KEYS]


def review_first_line(place: str, line: str) -> None:
    if name_key(line) in _USUAL_KEYS:
        warn(f"{place}: {shown(line)} looks like a header, but is read as an example. Delete a header.")


def with_first_example(table: Table, named: Collection[str]) -> Table:
    """Return the table with its first row as an example, if it is a single column without a real header."""
    if len(table.columns) != 1:
        return table
    [(header, values)] = table.columns.items()
    if not table.has_header and table.unit == "line":
        review_first_line(table.place(0), cell_text(values[0]))
    is_known = name_key(header) in _USUAL_KEYS or table.find(*named) or header == unnamed_column(1)
    if table.header_line is None or is_known:
        return table
    is_label = LabelReader().read([header])[0] != UNREADABLE
    if _HEADER_LIKE.fullmatch(header) and not is_label and header not in map(cell_text, values):
        return table
    warn(
        f"{table.name} seems to have no header, so {shown(header, 30)} was read as its first example. "
        f"If that is the header, name it with {option_text('prediction_column')} or "
        f"{option_text('reference_column')}."
    )
    lines = [table.header_line, *table.lines]
    return replace(table, columns={ONLY_COLUMN: [header, *values]}, lines=lines, has_header=False)


def columns_for(table: Table, role: Role, named: Sequence[str], taken: Collection[str] = ()) -> list[str]:
    """Return the headers that have the role: those named, else the usual ones, else a guess."""
    if not table.has_header:
        return [ONLY_COLUMN]
    return table.find_all(named) or usual_columns(table, role, taken) or [_guess(table, role, taken)]


def usual_columns(table: Table, role: Role, taken: Collection[str] = ()) -> list[str]:
    """Return the columns that have the role by their name, if any. Only references can be several."""
    found, rivals = candidates(table, role, taken)
    if rivals:
        choice = f"the {role.noun}s were read from {shown(found[0])}, not {quoted(rivals)}"
        warn(f"{table.name}: {choice}. {settle(f'{role.noun}_column')}")
    return found


def candidates(table: Table, role: Role, taken: Collection[str]) -> tuple[list[str], list[str]]:
    """Return the columns with the role's likeliest name, and then those with its other names."""
    found = list(dict.fromkeys(table.usual_headers(role.names, taken)))
    # An object is passed over for a path into it, and a topic for the labels beside it.
    found = [header for header in found if not any(other.startswith(f"{header}.") for other in found)]
    if role is LABEL_REFERENCE:
        found[1:] = [header for header in found[1:] if name_key(header) != "target"]
    if role is TEXT_REFERENCE and (numbered := _numbered(table, found[:1], taken)):
        return numbered, found[1:]
    if not found and role.noun == "reference":
        found = [header for header in table.find_all([CHAT_COLUMN]) if header not in taken]
    return found[:1], found[1:]


def content_columns(table: Table) -> list[str]:
    """Return the headers of all columns but ids and row numbers."""
    return [header for header, values in table.columns.items() if not _is_index(header, values)]


def same_column(table: Table, gold: Table, header: str) -> str | None:
    """Find the predictions in a copy of the gold file that has the system's answers under the gold header.

    If the copy adds a column that could hold the answers, the gold header more likely holds gold.
    """
    own = table.find(header)
    if own is None or table is gold or not gold.has_header:
        return None
    added = [h for h in content_columns(table) if not gold.find(h) and name_key(h) not in _BESIDE_THE_POINT]
    if not added:
        return own
    if table.columns[own] == gold.columns[header] or not all(_are_measures(table.columns[h]) for h in added):
        return None
    _warn_of_guess(table, PREDICTION, own)
    return own


def _are_measures(values: list[Any]) -> bool:
    """Whether the cells hold fractional numbers alone, as logits, probabilities and timings do."""
    text = " ".join(cell_text(value) for _, value in fields(values[:100]))
    return bool(_NUMBERS.fullmatch(text) and _FRACTION.search(text))


def _guess(table: Table, role: Role, taken: Collection[str]) -> str:
    content = content_columns(table)
    likely = [h for h in content if h not in taken and name_key(h) not in _BESIDE_THE_POINT]
    if not likely and len(content) == 1 and not taken:
        likely = content
    if len(likely) != 1:
        lacks_header = table.header_line and _USUAL_KEYS.isdisjoint(map(name_key, table.columns))
        remark = ", or add a header above the first row if that is an example" if lacks_header else ""
        raise table.cannot_tell(f"which column holds the {role.noun}s", f"{role.noun}_column", remark)
    [header] = likely
    if len(content) > 1 or name_key(header) not in _EITHER_SIDE:
        _warn_of_guess(table, role, header)
    return header


def _warn_of_guess(table: Table, role: Role, header: str) -> None:
    guess = f"guessed that the column {shown(header)} holds the {role.noun}s"
    warn(f"{table.name}: {guess}. {settle(f'{role.noun}_column')}")


def _numbered(table: Table, plain: list[str], taken: Collection[str]) -> list[str]:
    """Find columns such as reference_1 and reference_2, which give each example several references."""
    for stem in map(name_key, plain or TEXT_REFERENCE.names):
        pattern = re.compile(f"{re.escape(stem)}[0-9]+")
        if found := [h for h in table.columns if h not in taken and pattern.fullmatch(name_key(h))]:
            return [*plain, *found]
    return []


def _is_index(header: str, values: list[Any]) -> bool:
    if header == unnamed_column(1):
        return all(cell_text(value).strip().isdecimal() for value in values)
    return name_key(header) in _INDEX_KEYS or looks_like_ids(header)
