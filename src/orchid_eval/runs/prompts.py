"""From a task's example to a chat. The templates are ours: the papers' prompts are not public."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..files.opening import FilePath, file_name, read_text
from ..models.model import Messages
from ..scoring.core.errors import InputError, option_error
from ..scoring.stance.labels import STANCE_WORDS
from ..tasks.catalog import TASKS

# Other braces, as in an example of JSON, are text.
_FIELD = re.compile(r"\{\{ *([A-Za-z_]+) *\}\}|\{ *([A-Za-z_]+) *\}")
_INPUT_NAMES = ("text", "utterance")

# An example's input and its right answer, shown to the model before the example that it is asked about.
Shot = tuple[Mapping[str, Any], str]


def task_messages(
    task: str, example: Mapping[str, Any], template: str | None = None, shots: Sequence[Shot] = ()
) -> Messages:
    """The chat that asks for an example's answer.

    Args:
        task: The task's name.
        example: One of `Task.inputs`. Only its input fields are read, never a reference.
        template: Instead of ours, as `read_template` gives it.
        shots: Each becomes a question and its answer.

    Example:
        >>> task_messages("orangesum-title", {"text": "Il pleut."}, "Titre de : {text}")
        [{'role': 'user', 'content': 'Titre de : Il pleut.'}]
    """
    wording = our_template(task) if template is None else template
    messages = []
    for shown, answer in shots:
        messages += [*task_messages(task, shown, wording), {"role": "assistant", "content": answer}]
    return [*messages, {"role": "user", "content": fill(wording, _values(task, example))}]


def our_template(name: str) -> str:
    """A task's, or one that frames a part of a long text, such as "merge.zh"."""
    return (Path(__file__).parent / "templates" / f"{name}.txt").read_text(encoding="utf-8").strip()


def read_template(path: FilePath, task: str, shows_both_sides: bool = False) -> str:
    """A user's template, which must hold the input, and no field that the task lacks."""
    template = "\n".join(read_text(path).splitlines()).strip()
    known = _values(task, dict.fromkeys(TASKS[task].input_fields, "pro"))
    used = {match[1] or match[2] for match in _FIELD.finditer(template)}
    choices = f"The fields of {task} are {', '.join(f'{{{name}}}' for name in known)}."
    if unknown := sorted(used - set(known)):
        raise InputError(f"{file_name(path)} holds {{{unknown[0]}}}. {choices}", option="prompt")
    if not used & set(_INPUT_NAMES):
        raise InputError(
            f"{file_name(path)} lacks {{text}}, so the model would not see the input. {choices}",
            option="prompt",
        )
    if shows_both_sides and not used & {"side", "stance"}:
        raise option_error("prompt", f"lacks {{side}}, so both sides would be asked the same. {choices}")
    return template


def fill(template: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in the values stay as they are."""
    return _FIELD.sub(lambda match: values[match[1] or match[2]], template)


def input_field(task: str) -> str:
    """The field of an example that a template's {text} stands for."""
    return next(name for name in _INPUT_NAMES if name in TASKS[task].input_fields)


def _values(task: str, example: Mapping[str, Any]) -> dict[str, str]:
    fields = TASKS[task].input_fields
    values = dict.fromkeys(("text", input_field(task)), example[input_field(task)])
    values |= {name: example[name] for name in ("topic", "claim") if name in fields}
    if "stance" in fields:
        values |= {"stance": example["stance"], "side": STANCE_WORDS[example["stance"]]}
    return values
