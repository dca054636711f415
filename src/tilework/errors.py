"""The errors that tilework raises on purpose."""


class TileworkError(Exception):
    """The base of every error below."""


class InputError(TileworkError, ValueError):
    """The question cannot be understood. The message names the cause."""


class LimitError(TileworkError):
    """The work is past a limit of memory, time or size."""


class OutOfTime(LimitError):
    """The timeout passed. Unlike other limits, no other method can get round it."""


class CheckFailed(TileworkError):
    """Two routes disagreed, or a tiling is not valid."""


class NoTiling(TileworkError):
    """No tiling exists. `reason` says why in a sentence."""

    def __init__(self, reason: str, certificate: object = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self._certificate = certificate
