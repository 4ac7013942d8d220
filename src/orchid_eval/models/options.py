"""The options that choose where a model runs and how it answers."""

import inspect
import json
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal, TypeVar

from ..scoring.core.errors import option_error
from ..scoring.core.options import check_option, from_fields, option_types

Returned = TypeVar("Returned")

_LEAST = {"max_tokens": 1, "context_tokens": 4, "concurrency": 1, "retries": 0, "timeout": 0.001}
# Docstrings and --help both show these.
DESCRIPTIONS = {
    "endpoint": "The address of an OpenAI-compatible server. A key is read from OPENAI_API_KEY.",
    "name": "What results call the model. The default is the model's own name.",
    "max_tokens": "The most tokens in an answer. The default is a quarter of a known window, up to 4,096.",
    "generation": "Settings for the server or for generate(), such as temperature. The default is greedy.",
    "context_tokens": "The window's size, for prompt and answer together. Most local models know their own.",
    "context_tokenizer": "A tokenizer that counts a server's tokens. Without one, a character is a token.",
    "concurrency": "How many requests go at once, or in a local batch. The default is 8, or 128 on a GPU. "
    "A function gets one at a time.",
    "retries": "How many more times a failed request is sent to a server. The default is 4.",
    "timeout": "How many seconds to wait for a server's reply. The default is 600.",
    "device": "Where a local model runs. The default is a GPU, if there is one.",
    "answers": 'With "choice", the model must pick an allowed answer: a server gets a JSON schema, and a '
    'local model gives its likeliest. With "text", the default, it writes freely and the text is read.',
    "failed_as_empty": "If some requests fail while others are answered, count their answers as empty and "
    "say so, instead of ending with an error.",
}


@dataclass(frozen=True, kw_only=True)
class ModelOptions:
    """The keywords of every public function that asks a model. DESCRIPTIONS says what each means."""

    endpoint: str | None = None
    name: str | None = None
    max_tokens: int | None = None
    generation: Mapping[str, Any] | None = None
    context_tokens: int | None = None
    context_tokenizer: str | None = None
    concurrency: int | None = None
    retries: int = 4
    timeout: float = 600
    device: str | None = None
    answers: Literal["text", "choice"] = "text"
    failed_as_empty: bool = False

    def __post_init__(self) -> None:
        for name, annotation in option_types(ModelOptions).items():
            check_option(name, getattr(self, name), annotation, _LEAST.get(name))
        try:
            json.dumps(dict(self.generation or {}), allow_nan=False)
        except (TypeError, ValueError) as error:
            raise option_error("generation", f"must hold plain JSON values: {error}.") from None


def takes_model_options(function: Callable[..., Returned]) -> Callable[..., Returned]:
    """Let callers pass the fields of ModelOptions as keywords, which `function` receives as one value.

    The function has a keyword-only parameter `model_options`, and one line for it under "Args:". In the
    signature and the docstring that users see, the fields take its place.
    """
    fields = inspect.signature(ModelOptions).parameters

    @wraps(function)
    def with_keywords(*arguments: Any, **keywords: Any) -> Returned:
        given = {name: keywords.pop(name) for name in fields if name in keywords}
        return function(*arguments, model_options=from_fields(ModelOptions, given), **keywords)

    signature = inspect.signature(function)
    parameters = list(signature.parameters.values())
    place = list(signature.parameters).index("model_options")
    parameters[place : place + 1] = fields.values()
    vars(with_keywords)["__signature__"] = signature.replace(parameters=parameters)
    lines = (f"{name}: {description}" for name, description in DESCRIPTIONS.items())
    described = "\n".join(textwrap.fill(line, 100, subsequent_indent="    ") for line in lines)
    with_keywords.__doc__ = re.sub(
        r"(?m)^( *)model_options:.*", lambda line: textwrap.indent(described, line[1]), function.__doc__ or ""
    )
    return with_keywords
