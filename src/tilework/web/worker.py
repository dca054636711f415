"""Run as a program: answer calls, one JSON line in and one out.

A reply is an object. Lines before it that are lists say how far the work has come.
"""

import json
import sys
import threading
import time

from tilework.runtime.process import die_with_parent
from tilework.web.calls import answer

_REPORT_SECONDS = 0.2


class _Reporter:
    def __init__(self) -> None:
        self._last, self._lock = time.monotonic(), threading.Lock()

    def __call__(self, stage: str, fraction: float | None) -> None:
        if time.monotonic() > self._last + _REPORT_SECONDS and self._lock.acquire(blocking=False):
            self._last = time.monotonic()
            print(json.dumps([stage, fraction and float(fraction)]), flush=True)
            self._lock.release()


if __name__ == "__main__":
    die_with_parent()
    for line in sys.stdin:
        name, request = json.loads(line)
        print(json.dumps(answer(name, request, _Reporter())), flush=True)
