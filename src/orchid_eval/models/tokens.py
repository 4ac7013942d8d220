"""A chat as a model's tokens."""

from typing import Any

from ..scoring.core.errors import InputError, option_text


def chat_ids(tokenizer: Any, messages: list[dict[str, str]], **template_options: Any) -> list[int]:
    """Through the tokenizer's chat template; without one, the messages are joined by blank lines."""
    if not tokenizer.chat_template:
        text = "\n\n".join(message["content"] for message in messages)
        return list(tokenizer(text, verbose=False)["input_ids"])
    text = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, tokenize=False, **template_options
    )
    return list(tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])


def load_tokenizer(source: str) -> Any:
    from transformers import AutoTokenizer

    try:
        return AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    except Exception as error:  # Each file format, and the Hub's client, has errors of its own.
        raise InputError(
            f"Cannot load {option_text('context_tokenizer', source)}. Give a Hub name or a folder. "
            f"transformers says: {error}",
            option="context_tokenizer",
        ) from error
