"""Place the modules in evaluate's cache, where `evaluate.load` finds them by bare name."""

import inspect
import shutil
import tempfile
from pathlib import Path

from ..scoring.registry import MODULE_NAMES
from .assets import SCORING, adapter_file


def register(*, undo: bool = False) -> list[str]:
    """Make `evaluate.load("orchid_stance")` and the rest work from any folder; `undo=True` reverses it.

    Returns the names of the modules that it placed or removed.
    """
    if undo:
        present = [name for name in MODULE_NAMES if _cache_folder(name).is_dir()]
        for name in present:
            shutil.rmtree(_cache_folder(name))
        return present
    try:
        for name in MODULE_NAMES:
            _register(name)
    except OSError as error:
        advice = "Set HF_MODULES_CACHE to a writable folder, or use orchid_eval.load(), which needs none."
        raise OSError(error.errno, f"{error.strerror or error}. {advice}", error.filename) from None
    return list(MODULE_NAMES)


def _register(name: str) -> None:
    import evaluate

    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(SCORING, Path(scratch, "scoring.py"), ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copyfile(adapter_file(name), Path(scratch, f"{name}.py"))
        # evaluate names the cache entry after this file, and copies each sibling that it imports.
        stub = Path(scratch, f"{_cache_folder(name).name}.py")
        imports = f"from .{name} import {name.title().replace('_', '')}\nfrom .scoring import version\n"
        stub.write_text(imports, encoding="utf-8")
        current = Path(inspect.getfile(type(evaluate.load(str(stub))))).parent
    # evaluate runs the newest copy by modification time, which after a downgrade is the wrong one.
    for copy in _cache_folder(name).iterdir():
        if copy.is_dir() and copy.name != current.name:
            shutil.rmtree(copy)


def _cache_folder(name: str) -> Path:
    from evaluate import config

    return Path(
        config.HF_MODULES_CACHE, config.MODULE_NAME_FOR_DYNAMIC_MODULES, "metrics", f"evaluate-metric--{name}"
    )
