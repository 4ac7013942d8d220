"""Load a model once, cut down to the layers that are needed."""

import hashlib
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from .encoder import Encoder
from .tokens import Tokenizer

_MODELS_KEPT = 3
_USUAL_WINDOW = 512
# transformers puts 10**30 for a length that nobody declared.
_LONGEST_REAL_WINDOW = 10**9
_MODEL_FILES = (".safetensors", ".bin", ".json", ".txt", ".model")
_LOADING = threading.Lock()


def load_encoder(source: str, revision: str | None, layers: int) -> Encoder:
    folder = Path(source)
    if folder.is_dir() and revision is not None:
        raise InputError(f"revision picks a version on the Hub, but {source!r} is a folder. Leave it out.")
    # A folder that was saved over holds another model.
    files = sorted(file for file in folder.resolve().glob("*") if file.suffix in _MODEL_FILES)
    stamps = tuple((file, file.stat().st_mtime_ns, file.stat().st_size) for file in files)
    with _LOADING:
        return _load(source, revision, layers, stamps)


@lru_cache(maxsize=_MODELS_KEPT)
def _load(
    source: str, revision: str | None, layers: int, stamps: tuple[tuple[Path, int, int], ...]
) -> Encoder:
    import torch
    import transformers
    from transformers.utils.hub import cached_file

    try:
        with _without_side_effects():
            if Path(source).is_dir():
                version = _digest([file for file, _, _ in stamps])
            else:
                config_file = cached_file(source, "config.json", revision=revision)
                version = revision = Path(str(config_file)).parent.name
            options: dict[str, Any] = {"revision": revision, "trust_remote_code": False}
            tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
            whole, report = transformers.AutoModel.from_pretrained(
                source, dtype=torch.float32, output_loading_info=True, **options
            )
    except Exception as error:  # Each file format, and the Hub's client, has errors of its own.
        raise InputError(
            f"Cannot load the model {source!r}. model_type must be a Hub name, which needs the network on "
            f"first use, or a folder written by save_pretrained(). transformers says: {error}"
        ) from error
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(
            f"{source!r} has no tokenizer. Save it there too: tokenizer.save_pretrained(folder)."
        )

    model = whole.get_encoder() if hasattr(whole, "encoder") and hasattr(whole, "decoder") else whole
    _keep_layers(model, layers, source)
    used = set(map(id, model.parameters()))
    missing = [
        name
        for name, weights in whole.named_parameters()
        if name in report["missing_keys"] and id(weights) in used and "pooler" not in name
    ]
    if missing:
        raise InputError(
            f"{source!r} lacks {len(missing)} of its weights, such as {missing[0]}, so its scores would be "
            "random. Give a model that transformers.AutoModel loads whole."
        )
    model.config.use_cache = False
    return Encoder(model.eval(), Tokenizer(tokenizer, _window(model, tokenizer)), version, layers)


@contextmanager
def _without_side_effects() -> Iterator[None]:
    """Loading reports the heads that we do not use, and draws from a training run's random numbers."""
    import torch
    import transformers

    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity(logging.ERROR)
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        transformers.logging.set_verbosity(verbosity)


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return f"sha256-{digest.hexdigest()[:16]}"


def _keep_layers(model: Any, layers: int, source: str) -> None:
    depth = model.config.num_hidden_layers
    if not 0 <= layers <= depth:
        raise InputError(f"num_layers must be from 0 to {depth} for {source!r}, not {layers}.")
    if model.config.model_type == "albert":  # One layer, run many times.
        model.config.num_hidden_layers = layers
    elif hasattr(model, "n_layers"):  # XLM
        model.n_layers = layers
    elif stack := _layer_stack(model, depth):
        del stack[layers:]
    elif layers < depth:
        raise InputError(f"The layers of {source!r} cannot be cut. Use all of them: num_layers={depth}.")


def _layer_stack(model: Any, depth: int) -> Any:
    import torch

    stacks = (module for module in model.modules() if isinstance(module, torch.nn.ModuleList))
    return next((stack for stack in stacks if len(stack) == depth), None)


def _window(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", None) or 0
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:  # RoBERTa's positions start after it.
        positions -= padding + 1
    limits = (positions, tokenizer.model_max_length)
    return int(min((limit for limit in limits if 0 < limit < _LONGEST_REAL_WINDOW), default=_USUAL_WINDOW))
