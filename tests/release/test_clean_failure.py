"""The command's start-up, and the ways in which a run is cut short."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from orchid_eval.scoring.registry import METRICS
from support.commands import run_cli, run_python

COMMAND = [sys.executable, "-m", "orchid_eval"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.fixture
def scoring(tmp_path):
    for name, text in [("gold.txt", "il pleut\n"), ("系统.txt", "il neige\n"), ("b.txt", "il pleut\n")]:
        (tmp_path / name).write_text(text, encoding="utf-8")
    return ["score", "--metric", "french_rouge", "-r", str(tmp_path / "gold.txt"), str(tmp_path / "系统.txt")]


@pytest.mark.parametrize(
    "code", ["import orchid_eval", "from orchid_eval.cli.main import main; main(['--help'])"]
)
def test_starting_imports_nothing_outside_the_standard_library(code):
    program = f"""
import atexit, sys
before = set(sys.modules)
roots = lambda: {{name.partition(".")[0] for name in set(sys.modules) - before}}
atexit.register(lambda: print(sorted(roots() - sys.stdlib_module_names), file=sys.stderr))
{code}
"""
    assert run_python(program).stderr == "['orchid_eval']\n"


def test_demo_compares_two_systems_and_scores_every_metric_that_needs_no_model(cli):
    outcome = cli("demo")
    assert (outcome.status, outcome.stderr) == (0, "")
    assert "model-written" in outcome.stdout
    # 7 of the 10 labels are right; "gold" wins 6 of its 8 pairs; one system's four ratings sum to 17.
    assert {"70.00", "50.00", "4.25"} <= set(outcome.stdout.split())
    assert "Paired tests against baseline" in outcome.stdout and "]*" in outcome.stdout
    assert all(name in outcome.stdout for name in METRICS)
    assert len(outcome.stdout.splitlines()) < 40


def test_files_may_follow_a_flag(cli, scoring, tmp_path):
    report = cli(*scoring, "--json", tmp_path / "b.txt").json()
    assert [system["scores"]["rouge1"] for system in report["systems"]] == [0.5, 1]
    assert cli(*scoring, "--jsno").status == 2


def test_a_misspelt_ranking_key_does_not_lose_the_scores(cli, scoring, tmp_path):
    outcome = cli(*scoring, tmp_path / "b.txt", "--differences", 1, "--rank-by", "rougel1")
    assert outcome.status == 2
    assert "Choose from: rouge1" in outcome.stderr
    assert "50.00" in outcome.stdout


@posix_only
def test_ctrl_c(scoring, tmp_path):
    os.mkfifo(tmp_path / "slow.txt")
    words = [*COMMAND, *scoring, tmp_path / "slow.txt", "--report", tmp_path / "report.html"]
    before = set(tmp_path.iterdir())
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    # Opening the pipe returns once the command is waiting on it.
    with (
        subprocess.Popen(words, stderr=subprocess.PIPE, preexec_fn=restore) as process,
        (tmp_path / "slow.txt").open("wb"),
    ):
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, b"error: interrupted\n")
    assert set(tmp_path.iterdir()) == before


@posix_only
def test_sigterm_while_writing_leaves_nothing_behind(scoring, tmp_path):
    program = """
import os, pathlib, signal, sys
from orchid_eval.cli.main import main
write = pathlib.Path.write_bytes
pathlib.Path.write_bytes = lambda *words: (write(*words), os.kill(os.getpid(), signal.SIGTERM))
sys.exit(main())
"""
    before = set(tmp_path.iterdir())
    for words in ([*scoring, "--report", "report.html"], ["export", "bws_score", "out"]):
        stopped = run_python(program, *words, cwd=tmp_path)
        assert (stopped.status, stopped.stderr) == (130, "error: interrupted\n")
        assert set(tmp_path.iterdir()) == before


@posix_only
def test_a_closed_pipe(scoring):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *scoring], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk(scoring):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, *scoring], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"error: No space left on device\n")


@posix_only
def test_an_unwritable_home_and_an_ascii_locale(scoring):
    # No user can make a folder under a device, not even root.
    env = dict.fromkeys(["HOME", "HF_HOME", "HF_MODULES_CACHE", "ORCHID_EVAL_CACHE"], f"{os.devnull}/home")
    env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (system,) = run_cli(*scoring, "--json", env=env).json()["systems"]
    assert (system["name"], system["scores"]["rouge1"]) == ("系统", 0.5)
    refused = run_cli("register", env=env)
    assert refused.status in (1, 2)
    assert "HF_MODULES_CACHE" in refused.stderr
    assert "Traceback" not in refused.stderr
