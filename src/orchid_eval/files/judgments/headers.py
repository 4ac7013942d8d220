"""The usual names of the columns in a table of judgments. Case, accents, spaces and `_` do not matter."""


def _names(*lines: str) -> list[str]:
    return " ".join(lines).split()


LABELS = {
    "systems": _names(
        "system systems system_name system_id model model_name model_id sys method système modèle 系统 模型"
    ),
    "aspects": _names("aspect aspects criterion criteria dimension critère 维度 指标"),
    "documents": _names(
        "document documents document_id doc doc_id article_id source_id debate_id example_id text_id",
        "article example 文档",
    ),
    "raters": _names(
        "rater raters rater_id annotator annotator_id worker_id worker judge participant participant_id",
        "evaluator coder évaluateur annotateur 标注者 评分者",
    ),
}
# Without a document column, these still tell which judgments belong together.
TASKS = _names("item_id item summary_id HITId task_id id")
RATING = _names("rating ratings score value grade note answer 评分 分数")
BEST = _names(
    "best best_item best_system winner better choice chosen preferred preference selected answer",
    "meilleur 最佳 最好",
)
WORST = _names("worst worst_item worst_system loser worse pire 最差")
# Followed by 1, 2, 3... or a, b, c... The first that a table has wins.
ITEM_STEMS = _names("system model sys method item option système modèle 系统 模型")
ASPECTS = _names(
    "accuracy informativeness fluency conciseness faithfulness coherence consistency relevance",
    "grammaticality repetition adequacy readability quality overall",
    "exactitude informativité fluidité concision fidélité pertinence",
    "准确性 信息量 流畅性 简洁性 忠实度 连贯性 一致性 相关性",
)
# These hold numbers or letters too, and are never answers.
BOOKKEEPING = _names(
    "round batch position order index line row no n trial session time seconds duration lead_time",
    "agreement annotation_id code age source task",
)
# The column by which a blind sheet of `orchid-eval human plan` refers to its study.
CODE_COLUMN = "orchid_item"

TURK_PREFIXES = ("", "Input.", "Answer.")
_ITEMS = [stem + place for stem in ITEM_STEMS for place in "1234ab"]
_MARKS = ("items", "annotations", "AssignmentStatus", CODE_COLUMN)
EXPECTED = [
    prefix + name
    for names in (*LABELS.values(), RATING, BEST, WORST, ASPECTS, _ITEMS, _MARKS)
    for name in names
    for prefix in TURK_PREFIXES
]
