"""From an annotated function to a Click command. A dataclass argument is a group of options."""

import contextlib
import inspect
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, get_args, get_origin

import click

from tilework.errors import InputError
from tilework.formats.files.text import rereading
from tilework.questions.description import Description, options_for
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


class _Declared(NamedTuple):
    name: str
    kind: Any
    spec: Spec
    default: object
    heading: str  # of its section in the help


def _declared(parameter: inspect.Parameter, heading: str) -> _Declared:
    kind, spec = get_args(parameter.annotation)
    return _Declared(parameter.name, kind, spec, parameter.default, heading)


def _members(annotation: Any) -> tuple[type, list[_Declared]] | None:
    """A group's class and options. None if this is the annotation of a single option."""
    if isinstance(annotation, type):
        parameters = inspect.signature(annotation).parameters.values()
        return annotation, [
            _declared(own, getattr(annotation, "heading", "")) for own in parameters
        ]
    kind, extras = get_args(annotation)
    if kind is not Description:
        return None
    members = []
    for name, (words, value, help, repeats, *_) in options_for(*extras).items():
        flags = tuple(("--" if word[1:] else "-") + word for word in words)
        spec = Spec(flags, help + " May repeat." * repeats, value)
        members.append(
            _Declared(name, tuple[str, ...] if repeats else str, spec, None, "The problem")
        )
    return kind, members


def _parameter(declared: _Declared) -> click.Parameter:
    name, kind, spec, default, _ = declared
    kind = get_args(kind)[0] if type(None) in get_args(kind) else kind
    # A Path that checks nothing is a string that shells complete with file names.
    text = click.Path(readable=False) if spec.metavar in ("BOARD", "FILE", "DIR", "TILE") else str
    if not spec.names:
        required = default is inspect.Parameter.empty
        metavar = spec.metavar if required else f"[{spec.metavar}]"
        return click.Argument([name], required=required, metavar=metavar, type=text)
    settings: dict[str, Any] = {"help": spec.help, "is_flag": True}
    if kind is not bool:
        settings = {"help": spec.help, "metavar": spec.metavar, "multiple": True}
        settings["type"] = kind if kind in (int, float) else text
        if get_origin(kind) is not tuple:
            settings["callback"] = lambda _, __, values: _only(spec, values, default)
    return click.Option([*spec.names, name], **settings)


def _only(spec: Spec, values: tuple[Any, ...], default: object) -> object:
    if len(set(values)) > 1:
        first, second, *_ = dict.fromkeys(values)
        raise InputError(f"{spec.names[0]} takes one value, and is given {first} and {second}")
    return values[-1] if values else default


class _Command(click.Command):
    headings: dict[str | None, str]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                sections.setdefault(self.headings.get(parameter.name) or "Options", []).append(
                    record
                )
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def command_of(name: str, function: Callable[..., None]) -> click.Command:
    """The command runs under its `limits` group, if it has one."""
    groups, declared = {}, list[_Declared]()
    for key, parameter in inspect.signature(function).parameters.items():
        if group := _members(parameter.annotation):
            groups[key] = group
        declared += group[1] if group else [_declared(parameter, "")]

    def run(**values: Any) -> int:
        outputs = [values[own.name] for own in declared if own.spec.is_output]
        for key, (kind, members) in groups.items():
            values[key] = kind(**{member.name: values.pop(member.name) for member in members})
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

    first, _, rest = (inspect.getdoc(function) or "").partition("\n\n")
    notes = [f"{own.spec.metavar}: {own.spec.help}" for own in declared if not own.spec.names]
    params, words = list(map(_parameter, declared)), "\n\n".join([first, *notes, rest])
    command = _Command(name, callback=run, params=params, help=words)
    command.headings = {own.name: own.heading for own in declared}
    return command
