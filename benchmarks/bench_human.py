"""Whole commands on human judgments, against the first release, which is taken from the history."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import Ratio, data_folder, race, require_close

RELEASE = "efc02aa"
ROOT = Path(__file__).resolve().parents[1]


def command(source: Path, *words: object) -> dict:
    done = subprocess.run(
        [sys.executable, "-m", "orchid_eval", *map(str, words), "--json"],
        env=os.environ | {"PYTHONPATH": str(source)},
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def require_same(path: str, ours: object, theirs: object) -> None:
    """Every number that the release gives."""
    if isinstance(theirs, dict | list):
        for key in theirs if isinstance(theirs, dict) else range(len(theirs)):
            require_same(f"{path}.{key}", ours[key], theirs[key])
    elif isinstance(theirs, int | float):
        # Strengths come from an iterative fit.
        require_close(path, ours, theirs, 1e-6 if "strengths" in path else 1e-9)


def pooled_words(folder: Path) -> list[object]:
    """10,000 made-up summaries, each with three ratings and one automatic score."""
    generator = np.random.default_rng(0)
    quality = generator.normal(size=(1000, 10))
    ratings = np.clip(np.round(3 + quality[..., None] + generator.normal(size=(1000, 10, 3))), 1, 5)
    scores = quality + generator.normal(size=quality.shape)
    for name, header, values in (("ratings", "rating", ratings), ("scores", "metric", scores)):
        rows = "".join(f"{place[0]},s{place[1]},{value}\n" for place, value in np.ndenumerate(values))
        (folder / f"{name}.csv").write_text(f"document,system,{header}\n{rows}", encoding="utf-8")
    return ["correlate", folder / "ratings.csv", "--scores", folder / "scores.csv", "--level", "pooled"]


def ratios() -> Iterator[Ratio]:
    ruddit = data_folder() / "ruddit/Ruddit_individual_annotations.csv"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        for work, words, target in (
            ("pooled correlation of 10,000 summaries, with intervals", pooled_words(folder), 10),
            ("`human bws` on Ruddit", ["human", "bws", ruddit, "--on-invalid", "abstain"], 3),
        ):
            sources = {"ours": ROOT / "src", "peer": folder / "src"}
            seconds, results = race({name: partial(command, src, *words) for name, src in sources.items()}, 3)
            require_same(work, results["ours"], results["peer"])
            yield Ratio(work, "our first release", seconds["ours"], seconds["peer"], target)
