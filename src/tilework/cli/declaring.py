"""From an annotated function to a Click command. A dataclass argument is a group of options."""

import contextlib
import dataclasses
import inspect
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, get_args, get_origin

import click

from tilework.errors import InputError
from tilework.formats.files.text import rereading
from tilework.runtime.saving import reserved

STATUS = "tilework.status"  # in the context's `meta`, for an answer that falls short


class Spec(NamedTuple):
    names: tuple[str, ...]  # none for an argument
    help: str
    metavar: str | None
    is_output: bool = False  # whether it names a file to write


def option(*names: str, help: str, metavar: str | None = None) -> Spec:
    return Spec(names, help, metavar)


def output(*names: str, help: str) -> Spec:
    return Spec(names, help, "FILE", is_output=True)


def argument(metavar: str, help: str) -> Spec:
    return Spec((), help, metavar)


def _spec(parameter: inspect.Parameter) -> Spec:
    spec: Spec = get_args(parameter.annotation)[1]
    return spec


def _parameter(parameter: inspect.Parameter) -> click.Parameter:
    kind, spec = get_args(parameter.annotation)
    kind = get_args(kind)[0] if type(None) in get_args(kind) else kind
    # A Path that checks nothing is a string that shells complete with file names.
    text = click.Path(readable=False) if spec.metavar in ("BOARD", "FILE", "DIR", "TILE") else str
    if not spec.names:
        required = parameter.default is parameter.empty
        metavar = spec.metavar if required else f"[{spec.metavar}]"
        return click.Argument([parameter.name], required=required, metavar=metavar, type=text)
    settings: dict[str, Any] = {"help": spec.help, "is_flag": True}
    if kind is not bool:
        settings = {"help": spec.help, "metavar": spec.metavar, "multiple": True}
        settings["type"] = kind if kind in (int, float) else text
        if get_origin(kind) is not tuple:
            settings["callback"] = lambda _, __, values: _only(spec, values, parameter.default)
    return click.Option([*spec.names, parameter.name], **settings)


def _only(spec: Spec, values: tuple[Any, ...], default: object) -> object:
    if len(set(values)) > 1:
        first, second, *_ = dict.fromkeys(values)
        raise InputError(f"{spec.names[0]} takes one value, and is given {first} and {second}")
    return values[-1] if values else default


def command_of(name: str, function: Callable[..., None]) -> click.Command:
    """The command runs under its `limits` group, if it has one."""
    declared = inspect.signature(function).parameters
    groups: dict[str, Any] = {
        key: parameter.annotation
        for key, parameter in declared.items()
        if dataclasses.is_dataclass(parameter.annotation)
    }
    parameters = [parameter for key, parameter in declared.items() if key not in groups]
    shared = [
        parameter
        for group in groups.values()
        for parameter in inspect.signature(group).parameters.values()
    ]

    def run(**values: Any) -> int:
        outputs = [values[own.name] for own in parameters + shared if _spec(own).is_output]
        for key, group in groups.items():
            names = [field.name for field in dataclasses.fields(group)]
            values[key] = group(**{name: values.pop(name) for name in names})
        try:
            with (
                values["limits"].applied() if "limits" in groups else contextlib.nullcontext(),
                reserved(filter(None, outputs)),
                rereading(),
            ):
                function(**values)
                sys.stdout.flush()
        except BrokenPipeError:  # the reader has had enough, as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return int(click.get_current_context().meta.get(STATUS, 0))

    specs = list(map(_spec, parameters))
    first, _, rest = (inspect.getdoc(function) or "").partition("\n\n")
    notes = [f"{spec.metavar}: {spec.help}" for spec in specs if not spec.names]
    params = list(map(_parameter, parameters + shared))
    return click.Command(name, callback=run, params=params, help="\n\n".join([first, *notes, rest]))
