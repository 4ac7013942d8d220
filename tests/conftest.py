import os
import socket
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

# Set before anything imports the libraries that read them, and inherited by subprocesses.
_CACHES = tempfile.TemporaryDirectory(prefix="orchid-eval-tests-")
os.environ.update(
    HF_EVALUATE_OFFLINE="1",
    HF_UPDATE_DOWNLOAD_COUNTS="False",
    HF_HUB_DISABLE_TELEMETRY="1",
    GRADIO_ANALYTICS_ENABLED="False",
    HF_MODULES_CACHE=f"{_CACHES.name}/modules",
    HF_METRICS_CACHE=f"{_CACHES.name}/metrics",
    HF_DATASETS_CACHE=f"{_CACHES.name}/datasets",
    ORCHID_EVAL_CACHE=f"{_CACHES.name}/orchid-eval",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("support")


def pytest_unconfigure():
    _CACHES.cleanup()


def fail_if_skipped(report):
    """CI has every peer package, the browser and the real data, so a skip there hides a broken setup."""
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped under CI. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))


@pytest.fixture(scope="session")
def data():
    """The folder of real files with published figures."""
    if not os.environ.get("ORCHID_EVAL_DATA"):
        pytest.skip("ORCHID_EVAL_DATA does not name the folder of real test data")
    return Path(os.environ["ORCHID_EVAL_DATA"]).resolve()


@pytest.fixture(params=["score", "module"])
def score(request):
    """`orchid_eval.score`, then the same call through the module that `evaluate.load` builds."""
    import orchid_eval
    from support.modules import load_folder

    if request.param == "score":
        return orchid_eval.score
    return lambda name, **keywords: load_folder(name).compute(**keywords)


@pytest.fixture
def cli(capsys):
    """Runs the command in this process; returns its status, stdout and stderr."""
    from orchid_eval.cli.main import main
    from support.commands import Outcome

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def hub(tmp_path):
    from support.hub import serving_hub

    with serving_hub(tmp_path) as server:
        yield server


@pytest.fixture
def write(tmp_path):
    """Writes lines of made-up judgments to a file."""

    def to_file(*lines, name="judgments.csv"):
        path = tmp_path / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return to_file


@pytest.fixture
def orchid(tmp_path):
    """A folder with 60 made-up debates on as many topics."""
    from support.corpora import debate, write_orchid

    return write_orchid(tmp_path / "orchid", [debate(f"话题{chr(0x4E00 + number)}") for number in range(60)])


@pytest.fixture(autouse=True)
def subprocesses_without_torch(request, monkeypatch):
    """The core must not need it, and evaluate imports several times as fast without it."""
    if not request.node.get_closest_marker("torch"):
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "support" / "without_torch"))


@pytest.fixture(autouse=True)
def no_corpus_downloads(monkeypatch, tmp_path):
    """An empty cache, and for a host a loopback port that this test holds and nothing answers on."""
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        host = f"http://127.0.0.1:{unanswered.getsockname()[1]}"
        monkeypatch.setattr("orchid_eval.corpora.downloads.HOST", host)
        monkeypatch.setenv("ORCHID_EVAL_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield
