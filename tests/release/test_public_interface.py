"""Programs are written against these names. A release may add to interface.json, and never take from it.

After adding a name, run this file as a script to record it.
"""

import argparse
import inspect
import json
import re
import warnings
from pathlib import Path

import orchid_eval
from orchid_eval.cli.main import COMMANDS, build_parser
from orchid_eval.scoring.registry import MODULE_NAMES, metric_class

RECORD = Path(__file__).with_name("interface.json")


def parameters(function):
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(signature.replace(parameters=bare, return_annotation=signature.empty))


def flags(parser, command):
    words = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for step, step_parser in action.choices.items():
                yield from flags(step_parser, f"{command} {step}")
        else:
            words += action.option_strings or [action.dest.upper()]
    yield command, " ".join(word for word in words if word not in ("-h", "--help"))


def module(name):
    metric = metric_class(name)
    defaults = {option: getattr(metric, option) for option in metric.option_names()}
    described = {
        "inputs": " ".join(metric.input_names()),
        "options": " ".join(f"{option}={value!r}" for option, value in defaults.items()),
    }
    # Keys that need a model are pinned by the metric's own tests.
    for details in (False, True) if not metric.needs_model else ():
        result = orchid_eval.score(name, **metric.demo_inputs, details=details)
        described["details" if details else "keys"] = " ".join(result)
    return described


def interface():
    functions = [name for name in orchid_eval.__all__ if inspect.isfunction(getattr(orchid_eval, name))]
    comparison = orchid_eval.compare("french_rouge", {"a": ["oui"], "b": ["non"]}, ["oui"])
    source = "".join(file.read_text("utf-8") for file in Path(orchid_eval.__file__).parent.rglob("*.py"))
    commands = {name: build_parser(name)._subparsers._group_actions[0].choices[name] for name in COMMANDS}
    return {
        "names": " ".join(orchid_eval.__all__),
        "functions": {name: parameters(getattr(orchid_eval, name)) for name in functions},
        "comparison": {
            name: parameters(getattr(comparison, name)) for name in dir(comparison) if name[0] != "_"
        },
        "comparison keys": " ".join([*comparison.to_dict(), *comparison.to_dict()["systems"][1]]),
        "modules": {name: module(name) for name in MODULE_NAMES},
        "commands": dict(pair for name, parser in commands.items() for pair in flags(parser, name)),
        "variables": sorted(set(re.findall(r"ORCHID_EVAL_[A-Z_]+", source))),
    }


def current():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", orchid_eval.ScoreWarning)
        return interface()


def test_the_interface_is_the_recorded_one():
    assert current() == json.loads(RECORD.read_text(encoding="utf-8"))


def test_the_package_shows_its_public_names_alone():
    assert [name for name in dir(orchid_eval) if not name.startswith("_")] == sorted(orchid_eval.__all__)


if __name__ == "__main__":
    RECORD.write_text(json.dumps(current(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
