"""Choose the kind of model from what the user gave."""

import os
from collections.abc import Callable
from dataclasses import fields
from importlib import util

from ..scoring.core.errors import InputError, MissingExtraError, option_text, shown
from .endpoint import Endpoint
from .function import Function
from .local import Local
from .model import Messages, Model, ModelOptions

ModelSource = str | os.PathLike[str] | Callable[[Messages], str]
MODEL_OPTIONS = tuple(field.name for field in fields(ModelOptions))


def open_model(model: ModelSource, options: ModelOptions) -> Model:
    """A function, a model that `options.endpoint` serves, or else a local transformers model.

    Args:
        model: A function from messages to text, or a model's name or folder.
        options: Where it runs and how it generates.

    Example:
        >>> with open_model(lambda messages: "正方", ModelOptions()) as model:
        ...     model.answer([[{"role": "user", "content": "哪一方？"}]])[0].text
        '正方'
    """
    if callable(model):
        _refuse(options, "a function", "endpoint", "generation", "device")
        if hasattr(model, "save_pretrained"):
            raise InputError("Give a transformers model by its name, or the folder that it is saved in.")
    elif not isinstance(model, str | os.PathLike) or not os.fspath(model).strip():
        raise InputError(f"The model must be a name, a folder or a function, not {shown(model)}.")
    if options.context_tokenizer is not None:
        _require(option_text("context_tokenizer"), "transformers")
    if callable(model):
        return Function(model, options)
    if options.endpoint is not None:
        _refuse(options, "a model on a server", "device")
        return Endpoint(os.fspath(model), options)
    _refuse(options, "a local model", "context_tokenizer")
    _require(f"A model without {option_text('endpoint')} runs on this machine, and", "torch", "transformers")
    return Local(os.path.expanduser(model), options)  # noqa: PTH111 (Path would drop a leading "./")


def _refuse(options: ModelOptions, kind: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) not in (None, {}):
            raise InputError(f"{option_text(name)} does not apply to {kind}. Leave it out.", option=name)


def _require(feature: str, *packages: str) -> None:
    for package in packages:
        if util.find_spec(package) is None:
            raise MissingExtraError.of(feature, "models", package)
