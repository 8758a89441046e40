"""Follows the advice in a refusal, as a user would."""

import ast
import re

import frayed

_OPTION = r'`(\w+)` ("[^"]*"|True|False|\d+)'


def first_advice(message):
    """The first run of options with values."""
    run = re.search(rf"(?:{_OPTION} ?)+", str(message))
    assert run, f"no options are named in: {message}"
    options = {}
    for name, value in re.findall(_OPTION, run[0]):
        options.setdefault(name, []).append(ast.literal_eval(value))
    return {name: own[0] if len(own) == 1 else own for name, own in options.items()}


def read_as_advised(path, **options):
    try:
        return frayed.read(path, **options)
    except frayed.InputError as refusal:
        return frayed.read(path, **options | first_advice(refusal))
