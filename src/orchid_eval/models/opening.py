"""Choose the kind of model from what the user gave."""

import os
from collections.abc import Callable

from ..scoring.core.errors import (
    InputError,
    option_error,
    option_text,
    require_extra,
    shown,
)
from .endpoint import Endpoint
from .function import Function
from .local import Local
from .model import Messages, Model, ModelOptions

ModelSource = str | os.PathLike[str] | Callable[[Messages], str]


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
        require_extra(option_text("context_tokenizer"), "models", "transformers")
    if callable(model):
        return Function(model, options)
    if options.endpoint is not None:
        _refuse(options, "a model on a server", "device")
        return Endpoint(os.fspath(model), options)
    _refuse(options, "a local model", "context_tokenizer")
    feature = f"A model without {option_text('endpoint')} runs on this machine, and"
    require_extra(feature, "models", "torch", "transformers")
    return Local(os.path.expanduser(model), options)  # noqa: PTH111 (Path would drop a leading "./")


def _refuse(options: ModelOptions, kind: str, *names: str) -> None:
    for name in names:
        if getattr(options, name) not in (None, {}):
            raise option_error(name, f"does not apply to {kind}. Leave it out.")
