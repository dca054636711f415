"""From an annotated function to a Click command. A dataclass argument is a group of options."""

import contextlib
import inspect
import os
import sys
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple, get_args, get_origin

import click

from tilework.errors import InputError
from tilework.formats.files.text import rereading
from tilework.questions.posing.description import Description, options_for
from tilework.runtime.saving import reserved

STATUS = "tilework.status"  # in the context's `meta`, for an answer that falls short


class Spec(NamedTuple):
    form: str  # as in "-n --number COUNT"; an argument has no flag
    help: str
    default: object = None
    is_output: bool = False  # whether it names a file to write

    @property
    def flags(self) -> list[str]:
        return [word for word in self.form.split() if word.startswith("-")]


def option(form: str, help: str, default: object = None) -> Any:
    """As the default of a parameter, it makes that an option."""
    return Spec(form, help, default)


def output(flags: str, help: str) -> Any:
    return Spec(f"{flags} FILE", help, is_output=True)


argument = Spec  # in a parameter's `Annotated`, it makes that an argument


class _Declared(NamedTuple):
    name: str
    kind: Any
    spec: Spec
    heading: str  # of its section in the help


def _declared(parameter: inspect.Parameter, heading: str = "Options") -> _Declared:
    kind, spec = parameter.annotation, parameter.default
    if not isinstance(spec, Spec):
        kind, spec = get_args(kind)[0], get_args(kind)[1]._replace(default=spec)
    return _Declared(parameter.name, kind, spec, heading)


def _members(annotation: Any) -> tuple[Any, list[_Declared]] | None:
    """A group's class and options. None if this is the annotation of a single option."""
    if heading := getattr(annotation, "heading", None):
        parameters = inspect.signature(annotation).parameters.values()
        return annotation, [_declared(parameter, heading) for parameter in parameters]
    if get_args(annotation)[:1] != (Description,):
        return None
    members = []
    for name, (words, value, help, repeats, *_) in options_for(*get_args(annotation)[1]).items():
        flags = " ".join(("--" if word[1:] else "-") + word for word in words)
        spec = Spec(f"{flags} {value}", help + " May repeat." * repeats)
        members.append(_Declared(name, tuple[str, ...] if repeats else str, spec, "The problem"))
    return Description, members


def _parameter(declared: _Declared) -> click.Parameter:
    name, kind, spec, _ = declared
    kind, value = get_args(kind)[0] if type(None) in get_args(kind) else kind, spec.form.split()[-1]
    # A Path that checks nothing is a string that shells complete with file names.
    text = click.Path(readable=False) if value in ("BOARD", "FILE", "DIR", "TILE") else str
    if not spec.flags:
        required = spec.default is inspect.Parameter.empty
        metavar = value if required else f"[{value}]"
        return click.Argument([name], required=required, metavar=metavar, type=text)
    settings: dict[str, Any] = {"is_flag": True}
    if kind is not bool:
        settings = {"metavar": value, "multiple": True}
        settings["type"] = kind if kind in (int, float) else text
        if get_origin(kind) is not tuple:
            settings["callback"] = lambda _, __, values: _only(spec, values)
    return click.Option([*spec.flags, name], help=spec.help, **settings)


def _only(spec: Spec, values: tuple[Any, ...]) -> object:
    if len(set(values)) > 1:
        first, second, *_ = dict.fromkeys(values)
        raise InputError(f"{spec.flags[0]} takes one value, and is given {first} and {second}")
    return values[-1] if values else spec.default


class _Command(click.Command):
    headings: dict[str | None, str]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(self.headings.get(parameter.name, "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def command_of(name: str, function: Callable[..., None]) -> click.Command:
    """Its docstring ends with examples. It runs under its `limits` group, if it has one."""
    groups, declared = {}, list[_Declared]()
    for key, parameter in inspect.signature(function).parameters.items():
        if group := _members(parameter.annotation):
            groups[key] = group
        declared += group[1] if group else [_declared(parameter)]

    def run(**values: Any) -> int:
        outputs = [values[entry.name] for entry in declared if entry.spec.is_output]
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

    first, _, examples = (function.__doc__ or "").partition("\n\n")
    notes = [f"{entry.spec.form}: {entry.spec.help}" for entry in declared if not entry.spec.flags]
    examples = "\b\nExamples:\n" + textwrap.indent(inspect.cleandoc("\n" + examples), "  ")
    words = "\n\n".join([first, *notes, examples])
    command = _Command(name, callback=run, params=list(map(_parameter, declared)), help=words)
    command.headings = {entry.name: entry.heading for entry in declared}
    return command
