"""The raters' page. It is told item codes and texts, and never which system wrote what."""

import sys
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

from ...scoring.core.errors import InputError
from ...server import import_gradio, serve
from ..study import Item, Study
from ..wording import wording
from .assignments import LONGEST_NAME, Assignments

Message = dict[str, Any]


def serve_study(path: Path, *, host: str, port: int | None, password: str | None) -> None:
    assignments = Assignments(path)
    gradio = import_gradio("Serving a study")
    phrases = wording(assignments.study)
    with gradio.Blocks(title=phrases["title"], fill_width=True) as page:
        # The script fills the markup through textContent, so that no text is ever read as HTML or a template.
        gradio.HTML(
            html_template=_asset("page.html"),
            js_on_load=_asset("page.js"),
            apply_default_css=False,
            server_functions=[_answerer(assignments)],
        )
    serve(
        page,
        host=host,
        port=port,
        password=password,
        auth_message=phrases["login"],
        css=_asset("page.css"),
        blocked_paths=[str(path.resolve())],
        max_file_size=1,
    )


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _answerer(assignments: Assignments) -> Callable[[Message], Message]:
    def ask(request: Any) -> Message:
        try:
            return _reply(assignments, request)
        except (InputError, OSError) as error:
            print(f"warning: a rater's request failed: {error}", file=sys.stderr)
            return {"error": "failed" if isinstance(error, OSError) else "refused"}

    return ask


def _reply(assignments: Assignments, request: object) -> Message:
    match request:
        case {"action": "form"}:
            return _form(assignments.study)
        case {"action": "next", "name": str(name)}:
            return _progress(assignments, name)
        case {"action": "leave", "name": str(name)}:
            assignments.leave(name)
            return {}
        case {"action": "last", "name": str(name)}:
            last = assignments.last_answer(name)
            return _progress(assignments, name) | (
                {"item": _blind(last[0]), "choices": last[1]} if last else {}
            )
        case {
            "action": "answer" | "correct" as action,
            "name": str(name),
            "code": str(code),
            "choices": dict(choices),
        }:
            outcome = assignments.answer(name, code, choices, correcting=action == "correct")
            return _progress(assignments, name) | {"outcome": outcome}
    raise InputError("The page sent something that this server does not know.")


def _form(study: Study) -> Message:
    aspects = [
        {
            "label": aspect.label,
            "guidance": aspect.guidance,
            "questions": [
                {"field": question.field, "role": question.role, "choices": question.choices}
                for question in study.questions_on(aspect)
            ],
        }
        for aspect in study.aspects
    ]
    return {
        "language": study.rules.language,
        "instructions": study.rules.instructions,
        "phrases": wording(study),
        "aspects": aspects,
        "letters": study.letters,
        "longest_name": LONGEST_NAME,
    }


def _progress(assignments: Assignments, name: str) -> Message:
    progress = assignments.next_item(name)
    return progress._asdict() | {"item": progress.item and _blind(progress.item)}


def _blind(item: Item) -> Message:
    return {"code": item.code, "source": item.document.source, "summaries": item.summaries}
