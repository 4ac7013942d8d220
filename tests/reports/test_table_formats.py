import html
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from orchid_eval.reports.table_formats import ScoreCell, escape, lay_out

HEADER = ["system", "R-1"]
ROWS = [["基线模型", ScoreCell(1.4, [0.1, 3], is_best=True)], ["e\u0301te\u0301_v2", "9.8"]]


def test_a_terminal_table_aligns_chinese_and_combining_accents():
    assert lay_out(HEADER, ROWS).split("\n") == [
        "system                  R-1",
        "--------  -----------------",
        "基线模型  1.40 [0.10, 3.00]",
        "e\u0301te\u0301_v2                  9.8",
    ]


def test_markdown():
    assert lay_out(HEADER, ROWS, "markdown").split("\n")[1:3] == [
        "| -------- | --------------------: |",
        "| 基线模型 | **1.40 [0.10, 3.00]** |",
    ]


def test_latex():
    assert re.sub(" +", " ", lay_out(HEADER, ROWS, "latex")).split("\n") == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"system & R-1 \\",
        r"\midrule",
        r"基线模型 & \textbf{1.40 [0.10, 3.00]} \\",
        "e\u0301te\u0301" r"\_v2 & 9.8 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_csv_keeps_numbers_and_guards_texts():
    assert lay_out(HEADER, [["=cmd, x", -0.123456789]], "csv") == 'system,R-1\n"\'=cmd, x",-0.123456789'


def test_a_terminal_is_sent_no_control_characters():
    assert escape("[bold]\x1b[2J\x9b\u202ea\r\nb") == r"[bold]\x1b[2J\x9b\u202ea b"


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("50% & $5 #1", r"50\% \& \$5 \#1"),
        ("^^5c~", r"\textasciicircum{}\textasciicircum{}5c\textasciitilde{}"),
        ("[bold] a--b", "{}[bold] a-{}-b"),
    ],
)
def test_latex_shows_text_as_typed(text, escaped):
    assert escape(text, "latex") == escaped


@given(st.text("a1正 _*`[]()<>&;#!|\\~-:", min_size=1, max_size=12).map(str.strip).filter(bool))
@example("<script>alert(1)</script>")
@example("![x](http://localhost/x.png)")
@example("[1](2)")
def test_a_markdown_renderer_shows_text_as_typed(text):
    renderer = pytest.importorskip("markdown_it").MarkdownIt("commonmark").enable(["table", "strikethrough"])
    [cell] = re.findall("<td>(.*)</td>", renderer.render(lay_out(["name"], [[text]], "markdown")))
    assert "<" not in cell
    assert html.unescape(cell) == text
