"""Count, build, sample and draw the tilings of any board. `__all__` has the public names."""

import importlib.util
from typing import TYPE_CHECKING

from tilework._version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from tilework._api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """Names load on first use, so the command line starts quickly and hears an early Ctrl-C."""
        is_module = importlib.util.find_spec(f"{__name__}.{name}")
        api = None if is_module else importlib.import_module("tilework._api")
        if not api or name not in ("__all__", *api.__all__):
            raise AttributeError(f"module 'tilework' has no attribute {name!r}")
        return globals().setdefault(name, getattr(api, name))

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
