import random

import pytest

from orchid_eval.files.formats.decoding import decode
from orchid_eval.scoring.core.errors import InputError, ScoreWarning
from support.real_data import lines

SIMPLIFIED = ["正方", "正方\n反方\n混合\n", "我们支持这个观点", "GDP增长3%", "id,pred\n1,反方\n"]
TRADITIONAL = ["正方", "正方\n反方\n混合\n", "我們支持這個觀點", "學習很重要", "許功蓋", "id,pred\n1,反方\n"]
FRENCH = ["été", "élève", "créée", "l’homme", "Le cœur", "« déjà »", "VIDÉO. Un but", "général", "20 €"]
UNMARKED = [
    *[(text, "gb18030", "GB18030") for text in [*SIMPLIFIED, "我們支持這個觀點", "表情😀很好"]],
    *[(text, "big5", "Big5") for text in TRADITIONAL],
    *[(text, "cp1252", "Windows-1252") for text in FRENCH],
    *[
        (text, f"utf-16-{order}", f"UTF-16{order.upper()}")
        for text in ["pro\ncon\n", "un été très chaud", "正方\n反方"]
        for order in ("le", "be")
    ],
]


@pytest.mark.parametrize(("text", "encoding", "name"), UNMARKED)
def test_a_short_file_is_guessed_right_and_the_guess_is_announced(text, encoding, name):
    with pytest.warns(ScoreWarning, match=f"f.txt .* read as {name}.*encoding"):
        assert decode(text.encode(encoding), "f.txt") == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "encoding", "name"), UNMARKED)
def test_a_named_encoding_is_no_guess(text, encoding, name):
    assert decode(text.encode(encoding), "f.txt", encoding) == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_settles_it_whatever_encoding_is_named(encoding):
    data = "\ufeff été 正方".encode(encoding)
    assert decode(data, "f.txt") == decode(data, "f.txt", "big5") == " été 正方"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text", ["", "Привет", "α = 0,05", "garc\u0327on", "lʼhomme", "שלום", "nul\0 é", "BMW rappelle", "MZ été"]
)
def test_utf8_is_read_as_it_is(text):
    assert decode(text.encode(), "f.txt") == text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "encoding"), [("我们支持", "gb18030"), ("été", "windows-1252")])
def test_a_named_encoding_does_not_garble_the_utf8_files_of_the_same_command(text, encoding):
    assert decode(text.encode(), "gold.txt", encoding) == text


@pytest.mark.parametrize(
    "data",
    ["un été\ndéjà créé\n".encode() + "café".encode("cp1252"), "我们支持\n这个观点\n反方".encode()[:-1]],
)
def test_utf8_that_is_cut_short_is_refused_with_its_line(data):
    with pytest.raises(InputError, match=r"f.txt, line 3: .* not UTF-8.*encoding"):
        decode(data, "f.txt")


@pytest.mark.parametrize("rows", [1, 200])
@pytest.mark.parametrize("line", ["{cell}\r\n", "d{row},bart,{cell},4\n", '{{"pred": "{cell}"}}\n'])
@pytest.mark.parametrize(
    ("cells", "encoding"),
    [
        *((cells, "gbk") for cells in ["正方 反方", "支持 反对", "是 否", "张伟 李娜", "王芳", "甲 乙"]),
        *((cells, "big5") for cells in ["正方 反方", "支持 反對", "是 否", "陳明 林美玲", "馮霞 孫濤 曹軍"]),
        # chardet by itself prefers the other Chinese encoding for each of these.
        *((cells, "gbk") for cells in ["用户询问为何购买", "韩洋", "韩涛"]),
        *((cells, "big5") for cells in ["李建華", "陳建華", "楊芳", "趙明"]),
        *(
            (cells, "cp1252")
            for cells in ["Zoé Léa", "Noël Maël", "François Éric", "pour mitigé", "Anaïs Loïc"]
        ),
    ],
)
def test_a_few_labels_or_names_are_read_right_however_often_they_repeat(cells, encoding, line, rows):
    text = "".join(line.format(row=row, cell=cell) for row in range(rows) for cell in cells.split())
    with pytest.warns(ScoreWarning, match="is not UTF-8"):
        assert decode(text.encode(encoding), "f.txt") == text


def test_the_first_accent_may_come_late():
    text = "plain line\n" * 20_000 + "un été"
    with pytest.warns(ScoreWarning, match="Windows-1252"):
        assert decode(text.encode("cp1252"), "f.txt") == text


def test_binary_data_is_refused():
    with pytest.raises(InputError, match=r"Cannot tell whether.*encoding") as caught:
        decode(random.Random(0).randbytes(2000), "f.txt")
    assert caught.value.option == "encoding"


@pytest.mark.parametrize(
    ("text", "encoding"), [("été", "utf-16-le"), ("否\r\n", "big5"), ("差\n", "gbk"), ("羅偉\n", "big5")]
)
def test_a_file_that_cannot_be_told_is_read_once_its_encoding_is_named(text, encoding):
    with pytest.raises(InputError, match="name its encoding"):
        decode(text.encode(encoding), "f.txt")
    assert decode(text.encode(encoding), "f.txt", encoding) == text


@pytest.mark.parametrize("name", ["utf-9", "base64", "idna", "utf-7", "", "a\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="Unknown encoding"):
        decode(b"a", "f.txt", name)


@pytest.mark.filterwarnings("ignore::orchid_eval.scoring.core.errors.ScoreWarning")
@pytest.mark.parametrize(
    ("file", "encoding"),
    [
        ("csds/gold_refs.txt", "gb18030"),
        ("csds/gold_refs.txt", "big5"),
        ("orangesum/summaries/titles/gold.txt", "cp1252"),
    ],
)
def test_real_lines_are_guessed_right_as_files_of_their_own(data, file, encoding):
    texts = lines(data / file)[::20]
    if encoding == "big5":
        import opencc

        texts, encoding = map(opencc.OpenCC("s2tw").convert, texts), "cp950"
    files = [text.encode(encoding, "ignore") for text in texts]
    assert [file.decode(encoding) for file in files if decode(file, "f") != file.decode(encoding)] == []
