import json
import struct
import sys
import zipfile
from pathlib import Path

import pytest

from orchid_eval.files.formats.json_values import read_json
from orchid_eval.files.formats.reader import read_table
from orchid_eval.scoring.core.errors import InputError
from support.commands import run_python
from support.table_files import FORMATS, with_sheet_xml, workbook

ROWS = [["id", "prediction"], *([str(number), "some text"] for number in range(50))]
# Leaves the reader 300 MB beyond what the libraries take.
UNDER_A_MEMORY_CAP = """
import resource, sys
import openpyxl, pyarrow.parquet
from orchid_eval.files.formats.reader import read_table
from orchid_eval.scoring.core.errors import InputError

used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + 300_000_000,) * 2)
for name in sys.argv[1:]:
    try:
        read_table(name)
    except InputError as error:
        print(error)
"""


@pytest.mark.parametrize(
    ("variable", "suffix"),
    [
        ("ORCHID_EVAL_MAX_FILE_BYTES", "csv"),
        *(("ORCHID_EVAL_MAX_TABLE_BYTES", suffix) for suffix in ("xlsx", "parquet")),
        *(("ORCHID_EVAL_MAX_CELLS", suffix) for suffix in FORMATS),
    ],
)
def test_each_limit_names_the_variable_that_raises_it(save, monkeypatch, variable, suffix):
    file = save(f"f.{suffix}", FORMATS[suffix](ROWS))
    monkeypatch.setenv(variable, "60")
    with pytest.raises(InputError, match=f"{file}.*the limit is 60.*{variable}"):
        read_table(file)
    monkeypatch.setenv(variable, "100000")
    assert len(read_table(file)) == 50


def test_json_nesting(save, monkeypatch):
    assert read_json(save("f.json", "[" * 100 + "]" * 100))
    assert read_json(save("f.json", json.dumps(["[" * 1000]))) == ["[" * 1000]
    with pytest.raises(InputError, match=r"101 levels.*ORCHID_EVAL_MAX_JSON_DEPTH"):
        read_json(save("f.json", "[" * 101 + "]" * 101))
    monkeypatch.setenv("ORCHID_EVAL_MAX_JSON_DEPTH", "101")
    assert read_json("f.json")


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs an endless file")
def test_a_stream_is_cut_off_at_the_limit(monkeypatch):
    monkeypatch.setenv("ORCHID_EVAL_MAX_FILE_BYTES", "3000000")
    with pytest.raises(InputError, match="ORCHID_EVAL_MAX_FILE_BYTES"):
        read_table("/dev/zero")


def oversized_workbook(save):
    save("big.xlsx", workbook(ROWS))
    with (
        zipfile.ZipFile("big.xlsx", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/padding.xml", "w") as member,
    ):
        for _ in range(501):
            member.write(b" " * 1_000_000)
    understated = Path("big.xlsx").read_bytes().replace(struct.pack("<I", 501_000_000), struct.pack("<I", 10))
    save("understated.xlsx", understated)


def oversized_parquet():
    import pyarrow.parquet

    repeats = pyarrow.DictionaryArray.from_arrays(pyarrow.repeat(0, 30_000_000).cast("int8"), ["x"])
    pyarrow.parquet.write_table(pyarrow.table({"prediction": repeats}), "long.parquet")
    wide = pyarrow.DictionaryArray.from_arrays([0] * 20_000, ["x" * 100_000])
    pyarrow.parquet.write_table(pyarrow.table({"prediction": wide}), "wide.parquet", store_schema=False)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_oversized_files_are_refused_under_a_memory_cap(save):
    with Path(save("big.txt", "")).open("wb") as sparse:
        sparse.truncate(2_000_000_000)
    oversized_workbook(save)
    oversized_parquet()
    far_cells = b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(60, 9000))
    save(
        "far.xlsx",
        with_sheet_xml(workbook(ROWS), lambda xml: xml.replace(b"</sheetD", far_cells + b"</sheetD")),
    )
    refusals = {
        "big.txt": "ORCHID_EVAL_MAX_FILE_BYTES",
        "big.xlsx": "ORCHID_EVAL_MAX_TABLE_BYTES",
        "understated.xlsx": "damaged",
        "far.xlsx": "ORCHID_EVAL_MAX_CELLS",
        "long.parquet": "ORCHID_EVAL_MAX_CELLS",
        "wide.parquet": "ORCHID_EVAL_MAX_TABLE_BYTES",
        save("deep.json", "[" * 5_000_000): "ORCHID_EVAL_MAX_JSON_DEPTH",
        save("keys.json", json.dumps([{f"k{n}": 1} for n in range(20_000)])): "ORCHID_EVAL_MAX_CELLS",
        save("commas.csv", "," * 30_000_000): "ORCHID_EVAL_MAX_CELLS",
        save("lines.txt", "\n" * 30_000_000): "ORCHID_EVAL_MAX_CELLS",
    }
    outcome = run_python(UNDER_A_MEMORY_CAP, *refusals)
    assert outcome.status == 0, outcome.stderr
    for (name, cause), message in zip(refusals.items(), outcome.stdout.splitlines(), strict=True):
        assert name in message and cause in message


def test_xml_entities_are_not_expanded(save):
    def with_entity(xml):
        return b'<!DOCTYPE w [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>' + xml.replace(b"some text", b"&b;")

    with pytest.raises(InputError, match="not a readable xlsx"):
        read_table(save("f.xlsx", with_sheet_xml(workbook(ROWS), with_entity)))
