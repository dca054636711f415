"""The one import that points up: boards, tiles, tilings and recurrences show themselves."""

from typing import Any


def views() -> Any:
    """The module that draws them. It loads on first use, so that a count never pays for it."""
    from tilework.render import views

    return views
