"""The page of chinese_rouge."""

from ...files.cells import names_in
from ...scoring.rouge.chinese import ChineseRouge
from ..form import Form, Switch, Text, switched_on
from .rouge import Mode, Options, rouge_page

MODES = {
    "Words (jieba)": Mode({}, "The default. Punctuation is dropped."),
    "Characters": Mode({"tokenizer": "char"}, "Recommended. Needs no segmenter, and credits part of a word."),
    "Split at spaces": Mode({"tokenizer": "space"}, "For text that is already segmented."),
    "As the rouge-chinese package": Mode(
        {"compat": "rouge-chinese"},
        "Used by LLaMA-Factory and ChatGLM. Punctuation counts, and a repeated n-gram counts once.",
    ),
    "As ORCHID: the rouge package": Mode(
        {"compat": "rouge"}, "Here on jieba's words. Its ROUGE-L counts distinct words."
    ),
    "As the rouge-score package": Mode(
        {"compat": "rouge-score"}, "Used by evaluate's stock rouge. It keeps a-z and 0-9, and no Chinese."
    ),
}
_SWITCHES = [
    Switch("keep_punctuation", "Count punctuation as tokens"),
    Switch("to_simplified", "Convert traditional characters"),
]


def _options(form: Form) -> Options:
    # Always a list: the metric would take a text for the path of a file.
    words = names_in(form["user_dict"])
    return switched_on(form, _SWITCHES) | ({"user_dict": words} if words else {})


PAGE = rouge_page(
    ChineseRouge,
    "Chinese ROUGE",
    "How much of a reference summary a system's summary repeats. Chinese has no spaces, so the score "
    "depends on how the text is cut into words. For new work, choose characters: they agree better with "
    "Chinese raters.",
    MODES,
    [*_SWITCHES, Text("user_dict", "Words for jieba to keep whole", hint="Separated by commas")],
    _options,
)
