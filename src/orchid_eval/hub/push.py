"""Upload an exported metric to the Hugging Face Hub as a public Space."""

import re
from collections.abc import Mapping

from ..scoring.core.errors import InputError, shown
from ..scoring.version import VERSION


def check_push(owner: str) -> None:
    """Refuse what is sure to fail, before anything is written or sent."""
    from huggingface_hub import get_token

    if not re.fullmatch(r"[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*", owner):
        raise InputError(
            f"--push takes a Hub user or organisation, not {shown(owner)}. The Space is always named after "
            "the metric, because evaluate looks for a file of that name."
        )
    if not get_token():
        raise InputError("--push needs a Hub token that may write. Run `hf auth login`, or set HF_TOKEN.")


def push(space_id: str, files: Mapping[str, bytes]) -> str:
    """Create the Space if need be, and write the files in one commit. Returns its address."""
    from huggingface_hub import CommitOperationAdd, HfApi

    hub = HfApi()
    try:
        address = hub.create_repo(space_id, repo_type="space", space_sdk="gradio", exist_ok=True)
        hub.create_commit(
            space_id,
            [CommitOperationAdd(path, content) for path, content in sorted(files.items())],
            repo_type="space",
            commit_message=f"Export from orchid-eval {VERSION}",
        )
    # Each major version of huggingface_hub raises the errors of another HTTP library.
    except Exception as error:
        raise OSError(f"The folder is written, but the push to {space_id} failed: {error}") from error
    return str(address)
