"""How the command line writes the options that the library's errors and warnings name."""

import argparse
import json
import shlex


def as_flag(arguments: argparse.Namespace, name: str, value: object) -> str | None:
    """The running command's flag of that name, else a metric's option after -o."""
    if value is False and f"no_{name}" in arguments:
        name, value = f"no_{name}", True
    # A flag that is repeated is singular: prediction_columns is --prediction-column.
    flags = [flag for flag in (name, name.removesuffix("s")) if flag in arguments]
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    if flags:
        flag = f"--{flags[0].replace('_', '-')}"
        return flag if value is ... or value is True else f"{flag} {shlex.quote(text)}"
    if "option" in arguments and value is not ...:
        return f"-o {shlex.quote(f'{name}={text}')}"
    return None
