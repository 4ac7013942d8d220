"""A model behind an OpenAI-compatible server. Retries and their waits are the `openai` client's."""

import json
import os
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from ..scoring.core.errors import InputError, option_error, option_text, shown
from .model import Answer, CallError, Messages, Model, ModelOptions

KEY_VARIABLE = "OPENAI_API_KEY"
TOO_LONG = re.compile(r"context|too (long|large)|maximum.{0,30}length", re.IGNORECASE)
_NO_SUCH_MODEL = r"(invalid|unknown|no such|not a valid) model|model.{0,80}not (found|exist)"
_UNSUPPORTED = re.compile(r"unsupported|unrecognized|not (support|permitted|allowed)", re.IGNORECASE)
_OUR_FIELDS = ("model", "messages", "stream", "n")
_FINISHES: dict[object, Any] = {"length": "length", "content_filter": "refusal"}
# The server gave up, and what it sent is not the model's whole answer.
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")
# Errors with which a provider's content filter refuses a prompt, every time that it is sent.
_FILTERED = re.compile("content_?filter|content_policy_violation|data_inspection_failed|content exists risk")
_QUOTED_CHARACTERS = 300


class Endpoint(Model):
    def __init__(self, source: str, options: ModelOptions) -> None:
        import openai

        super().__init__(source, options, window=None, concurrency=8)
        self.origin = _checked_address(str(options.endpoint))
        if taken := [name for name in _OUR_FIELDS if name in self.generation]:
            raise option_error("generation", f"cannot set {taken[0]}. Leave it out.")
        self.generation = {"temperature": 0, **self.generation}
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY_VARIABLE} holds a character that no key has. Set it again.")
        fields = {**self.generation, self.limit_name: self.max_tokens}
        self._fields = {name: value for name, value in fields.items() if value is not None}
        self._has_answered = False
        self._client = openai.OpenAI(
            base_url=self.origin,
            api_key=self._key or "none",
            max_retries=options.retries,
            timeout=openai.Timeout(options.timeout, connect=min(options.timeout, 10)),
            # A redirect would take the text elsewhere, and a proxy can read plain HTTP.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=self.origin.startswith("https:")
            ),
        )
        self._completions = self._client.chat.completions.with_raw_response

    def answer(self, chats: Sequence[Messages]) -> list[Answer]:
        return [self._call(messages) for messages in chats]

    def __exit__(self, *_error: object) -> None:
        self._client.close()

    def _call(self, messages: Any) -> Answer:
        import openai

        # No error is chained, since the client's own may quote the key.
        try:
            reply = self._completions.create(model=self.source, messages=messages, extra_body=self._fields)
        except openai.APIStatusError as error:
            if error.status_code == 400 and _FILTERED.search(error.response.text.lower()):
                return Answer(_quoted(error.response.text), finish="refusal")
            raise self._rejection(error.status_code, error.response.text) from None
        except openai.APITimeoutError:
            raise CallError(f"no reply in time, which a higher {option_text('timeout')} allows for") from None
        except openai.APIConnectionError as error:
            cause = f"cannot reach {self.origin} ({_quoted(str(error.__cause__ or error))})"
            if self._has_answered or type(error.__cause__).__name__ != "ConnectError":
                raise CallError(cause) from None
            raise InputError(f"The client {cause}. Check the address, and that the server runs.") from None
        self._has_answered = True
        try:
            return _read_reply(json.loads(reply.text))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CallError(f"the reply is no finished chat completion: {_quoted(reply.text)}") from None

    def _rejection(self, status: int, reply: str) -> Exception:
        """What no other request would escape is an InputError."""
        said = f"HTTP {status}: {_quoted(reply)}"
        if status in (401, 402, 403):
            state = "Check the key in" if self._key else "Put a key in"
            advice = f"{state} the environment variable {KEY_VARIABLE}, and its credit."
        elif status == 400 and (field := self._refused_field(reply)):
            fix = "max_completion_tokens" if field == "max_tokens" else f"another {field}, or null for none,"
            advice = f"The server does not take this {field}. Give {fix} in {option_text('generation')}."
        elif status in (404, 405) or (status == 400 and self._blames_the_name(reply)):
            advice = f"Check the model's name, {shown(self.source)}, and the address; most end in /v1."
        elif status < 400:
            advice = "Redirects are not followed. Give the final address."
        elif status == 429 and "quota" not in reply:
            return CallError(f"{said}. A lower {option_text('concurrency')} asks more slowly")
        else:
            return CallError(said)
        return InputError(f"{self.origin} answered {said}. {advice}")

    def _refused_field(self, reply: str) -> str | None:
        """Hosted reasoning models refuse even our own `temperature` and `max_tokens`."""
        if self._has_answered or TOO_LONG.search(reply) or not _UNSUPPORTED.search(reply):
            return None
        return next((word for word in re.findall(r"\w+", reply) if word in self._fields), None)

    def _blames_the_name(self, reply: str) -> bool:
        """Some servers answer a wrong name with 400, as they do a prompt that is too long."""
        blames = re.search(f"{_NO_SUCH_MODEL}|['`]{re.escape(self.source)}['`]", reply, re.IGNORECASE)
        return bool(blames) and not self._has_answered and not TOO_LONG.search(reply)


def without_key(text: str) -> str:
    """An error's text, fit to be printed and logged."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    for spelling in (key, json.dumps(key)[1:-1], key.replace("/", "\\/")) if key else ():
        text = text.replace(spelling, "[key]")
    return text


def _quoted(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(without_key(text).split())))[:_QUOTED_CHARACTERS]


def _checked_address(address: str) -> str:
    flag = option_text("endpoint")
    if "@" in address or "?" in address:
        raise InputError(f"{flag} is stored, so it cannot hold a password or a query. Use {KEY_VARIABLE}.")
    try:
        parts = urlsplit(address.strip())
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise InputError(f"{flag} must be an address such as http://localhost:8000/v1, not {shown(address)}.")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


def _read_reply(reply: Any) -> Answer:
    choice = reply["choices"][0]
    message, usage = choice["message"], reply.get("usage") or {}
    if choice.get("finish_reason") in _BROKEN_OFF:
        raise ValueError
    written = message.get("content") or message.get("refusal") or ""
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    if isinstance(written, list):  # Parts, of which some are reasoning.
        others = [part for part in written if part["type"] != "text"]
        reasoning = reasoning or (others and json.dumps(others, ensure_ascii=False))
        written = "".join(part["text"] for part in written if part["type"] == "text")
    if not isinstance(written, str):
        raise TypeError
    counts = (usage.get("prompt_tokens"), usage.get("completion_tokens"))
    return Answer(
        written,
        str(reasoning) if reasoning else None,
        "refusal" if message.get("refusal") else _FINISHES.get(choice.get("finish_reason"), "stop"),
        *(count if isinstance(count, int) else None for count in counts),
    )
