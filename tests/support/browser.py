"""Drive pages in the Chromium on PATH, against servers started on loopback.

Import the fixtures into a test module: `from support.browser import browser, chromium  # noqa: F401`.
"""

import contextlib
import importlib.util
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 90
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Routing does not see preconnects, so no outside name resolves either.
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}, EXCLUDE localhost",
]


def require(*packages):
    """Skips the test if a package is missing."""
    for package in packages:
        if importlib.util.find_spec(package) is None:
            pytest.skip(f"{package} is not installed")


@contextlib.contextmanager
def launch_chromium():
    require("gradio", "playwright")
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


class Browser:
    """Opens pages that can reach loopback alone, and keeps what went wrong in them."""

    def __init__(self, chromium):
        self._chromium = chromium
        self._contexts = []
        self.blocked = []  # outside addresses that a page asked for
        self.errors = []  # uncaught JavaScript errors

    def new_page(self, **options):
        """A page with its own cookies and storage; `page.context.new_page()` is a second tab of it."""
        context = self._chromium.new_context(**options)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.route(lambda url: urlsplit(url).hostname not in (LOOPBACK, "localhost"), self._block)
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self._contexts.append(context)
        return context.new_page()

    def _block(self, route):
        self.blocked.append(route.request.url)
        route.abort()

    def close(self):
        for context in self._contexts:
            context.close()


# Playwright holds an event loop while it runs, so it must not outlive the module that uses it.
@pytest.fixture(scope="module")
def chromium():
    with launch_chromium() as launched:
        from playwright.sync_api import expect

        expect.set_options(timeout=PATIENCE_SECONDS * 1000)
        yield launched


@pytest.fixture
def browser(chromium):
    with contextlib.closing(Browser(chromium)) as opened:
        yield opened


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self._log = process, port, log
        self.url = f"http://{LOOPBACK}:{port}/"

    def output(self):
        """Its stdout and stderr so far."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def wait_until_ready(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.url.rstrip("/") not in self.output():
            assert self.process.poll() is None, f"The server ended:\n{self.output()}"
            assert time.monotonic() < deadline, f"The server printed no address:\n{self.output()}"
            time.sleep(0.05)

    def stop(self, how=signal.SIGINT):
        """Sends a signal, Ctrl-C by default, and returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_SECONDS)


@contextlib.contextmanager
def serve(*command, port=None, env=None, cwd=None):
    """Runs a program until the block ends; it is ready once it has printed its address.

    The port replaces the word "{port}" in the command, and is also in GRADIO_SERVER_PORT.
    """
    require("gradio")
    port = port or free_port()
    settings = {"GRADIO_SERVER_PORT": port, "PYTHONUNBUFFERED": 1} | (env or {})
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "server.log")
        with log.open("wb") as sink:
            process = subprocess.Popen(
                [str(port if word == "{port}" else word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=subprocess.STDOUT,
                cwd=cwd,
                env=os.environ | {name: str(value) for name, value in settings.items()},
                # A test run started in the background would pass on its deafness to Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        try:
            server = Server(process, port, log)
            server.wait_until_ready()
            yield server
        finally:
            process.kill()
            process.wait()


def serve_cli(*words, **options):
    """`serve` for an orchid-eval command that takes --port."""
    return serve(sys.executable, "-m", "orchid_eval", *words, "--port", "{port}", **options)
