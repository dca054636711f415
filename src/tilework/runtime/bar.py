"""A progress bar on standard error that appears once work passes a second."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 1.0


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float | None], None]]:
    latest: tuple[str, float | None] = ("working", None)
    finished = threading.Event()

    def report(stage: str, fraction: float | None) -> None:
        nonlocal latest
        latest = (stage, fraction)

    def draw() -> None:
        if finished.wait(_QUIET_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        columns = progress.Progress.get_default_columns()
        with progress.Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        ) as bar:
            shown = latest[0]
            task = bar.add_task(shown, total=None)
            while not finished.wait(0.1):
                stage, fraction = latest
                if stage != shown:
                    bar.remove_task(task)
                    shown, task = stage, bar.add_task(stage, total=None)
                if fraction is not None:
                    bar.update(task, total=1, completed=fraction)
                bar.refresh()

    thread = threading.Thread(target=draw, daemon=True)
    thread.start()
    try:
        yield report
    finally:
        finished.set()
        thread.join(0.5)
