"""The command line: its commands, and how each way of ending becomes a status."""

import importlib
import logging
import os
import sys
from typing import Any, cast

import click

from tilework._version import VERSION
from tilework.errors import CheckFailed, InputError, NoTiling, TileworkError, explain
from tilework.runtime.limits import naming_memory

_NAMES = "count sequence recurrence solve list sample heatmap pack cheapest hint challenge trace "
_NAMES += "plane survey growth check export tiles serve"
_HOMES = {"pack": "optimum", "cheapest": "optimum", "hint": "puzzles", "challenge": "puzzles"}
_HOMES["growth"] = "plane"
_COMMANDS = {name: f"{_HOMES.get(name, name)}.{name}" for name in _NAMES.split()}
_COMMANDS["list"] = "listing.list_tilings"
_STATUSES = (NoTiling, "no tiling", 1), (CheckFailed, "check failed", 1), (InputError, "error", 2)


class _Commands(click.Group):
    """Imports only the command that is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        from tilework.cli.declaring import command_of

        module, function = _COMMANDS[cmd_name].split(".")
        return command_of(
            cmd_name, getattr(importlib.import_module(f"{__name__}.{module}"), function)
        )


def _show_completion(context: click.Context, _: Any, shell: str | None) -> None:
    if shell:
        from click.shell_completion import get_completion_class

        completer = get_completion_class(shell)
        assert completer
        print(completer(context.command, {}, "tilework", "_TILEWORK_COMPLETE").source())
        context.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, message="tilework %(version)s")
@click.option(
    "--show-completion",
    type=click.Choice(["bash", "zsh", "fish"]),
    callback=_show_completion,
    expose_value=False,
    help="Print the completion script for a shell.",
)
def _tilework() -> None:
    """Count, build, sample and draw the tilings of any board.

    \b
    Examples:
      tilework count 8x8
      tilework count 4x50 -t mosaic --mod 1e6
      tilework solve 8x8 -t L3 --hole 3,0
      tilework serve
    """


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    log, handler = logging.getLogger("tilework"), logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        words = arguments or ["--help"]
        with naming_memory():
            return int(_tilework.main(words, "tilework", standalone_mode=False) or 0)
    except click.Abort:
        return 130
    except Exception as error:
        message, status = ending(error)
        log.error("%s%s", " ".join(message.splitlines()), getattr(error, "drawing", ""))
        return status
    finally:
        log.removeHandler(handler)


def _flag(option: str) -> str:
    return "`tilework tiles`" if option == "catalogue" else f"--{option}"


def ending(error: Exception) -> tuple[str, int]:
    """Its message and exit status."""
    if isinstance(error, TileworkError):
        kinds = (rest for kind, *rest in _STATUSES if isinstance(error, kind))
        heading, status = next(kinds, ("error", 3))
        return f"{heading}: {explain(error, _flag)}", cast(int, status)
    if isinstance(error, click.ClickException):
        return f"error: {error.format_message()}", 2
    if isinstance(error, OSError):
        return f"error: cannot read or write: {error.strerror or error}", 2
    if os.environ.get("TILEWORK_TRACEBACK"):
        raise error
    return f"internal error, please report it: {error!r} (TILEWORK_TRACEBACK=1 shows where)", 70
