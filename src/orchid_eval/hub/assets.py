"""Where the adapters, cards and Space apps are."""

from pathlib import Path

from ..scoring.registry import canonical_name

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries metrics/ and spaces/ inside the package; a checkout has them at its root.
ASSETS = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parent.parent


def metric_folder(name: str) -> Path:
    canonical_name(name)
    return ASSETS / "metrics" / name


def adapter_file(name: str) -> Path:
    return metric_folder(name) / f"{name}.py"
