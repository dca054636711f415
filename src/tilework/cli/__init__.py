"""The command line: its commands, and how each way of ending becomes a status."""

import logging
import os
import sys
import warnings
from typing import Annotated, Any

import typer

import tilework
from tilework.cli import building, counting, other
from tilework.cli.options import flattened
from tilework.errors import CheckFailed, InputError, LimitError, NoTiling, TileworkError

_HELP = """Count, build, sample and draw the tilings of any board.

\b
Examples:
  tilework count 8x8
  tilework count 4x50 -t mosaic --mod 1e6
  tilework solve 8x8 -t L3 --hole 3,0
  tilework serve
"""
_COMMANDS: dict[str, Any] = {
    "count": counting.count,
    "sequence": counting.sequence,
    "recurrence": counting.recurrence,
    "solve": building.solve,
    "list": building.list_tilings,
    "sample": building.sample,
    "heatmap": building.heatmap,
    "check": other.check,
    "export": other.export,
    "tiles": other.tiles,
    "serve": other.serve,
}
_STATUSES = (
    (NoTiling, "no tiling", 1),
    (CheckFailed, "check failed", 1),
    (InputError, "error", 2),
    (LimitError, "error", 3),
    (TileworkError, "error", 3),
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tilework {tilework.__version__}")
        raise typer.Exit


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Holds the options that come before a command."""


def _app(arguments: list[str]) -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(
        rich_markup_mode=None, pretty_exceptions_enable=False, context_settings=settings
    )
    app.callback(help=_HELP)(_top)
    # Building a command takes milliseconds, so only the one that is named is built.
    for name in _COMMANDS.keys() & arguments[:1] or _COMMANDS:
        app.command(name)(flattened(_COMMANDS[name]))
    return app


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    log, handler = logging.getLogger("tilework"), logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = lambda message, *_, **__: log.warning("warning: %s", message)
            command = typer.main.get_command(_app(arguments))
            status = command.main(arguments or ["--help"], "tilework", standalone_mode=False)
            sys.stdout.flush()
            return int(status or 0)
    except typer.Abort:
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        message, status = _explain(error)
        log.error("%s", " ".join(message.splitlines()))
        return int(status)
    finally:
        log.removeHandler(handler)


def _explain(error: Exception) -> tuple[str, int]:
    for kind, heading, status in _STATUSES:
        if isinstance(error, kind):
            return f"{heading}: {error}", status
    if hasattr(error, "format_message"):
        return f"error: {error.format_message()}", 2
    if isinstance(error, MemoryError):
        return "error: the machine ran out of memory; try a smaller board, or a lower --memory", 3
    if isinstance(error, OSError):
        return f"error: {error.strerror or error}", 2
    if os.environ.get("TILEWORK_TRACEBACK"):
        raise error
    return f"internal error, please report it: {error!r} (TILEWORK_TRACEBACK=1 shows where)", 70
