"""Worker processes for the explorer. One whose answer is no longer wanted is killed."""

import asyncio
import contextlib
import json
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable

import psutil

from tilework.runtime.process import python_running
from tilework.web.calls import MEMORY, SECONDS
from tilework.web.requests import Data

_WORKERS, _SPARES = 4, 2
_MAX_REPLY = 64 * 10**6
_PATIENCE = 1.0  # seconds; a call this young is let finish, which is cheaper than a new worker


def refusal(reason: str) -> bytes:
    return json.dumps({"error": reason, "limit": True}).encode()


class Pool:
    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._busy: set[Process] = set()
        self._seats = asyncio.Semaphore(_WORKERS)
        self._download_seat = asyncio.Semaphore(1)  # so that files never keep answers waiting
        # Closing waits for this, since asyncio hangs if it ends while a process is being started.
        self._starting = asyncio.Lock()
        self._is_closed = False
        self.progress: dict[str, object] = {}  # by the ticket of each running call

    async def stock(self) -> None:
        """Start spare workers now, so that no call waits for Python to load."""
        async with self._starting:
            wanted = min(_SPARES, _WORKERS + 1 - len(self._busy))
            while len(self._idle) < wanted and not self._is_closed:
                self._idle.insert(0, await _start())

    async def _take(self) -> Process | None:
        async with self._starting:
            if self._is_closed:
                return None
            self._idle = [idle for idle in self._idle if idle.returncode is None]
            self._busy.add(worker := self._idle.pop() if self._idle else await _start())
            return worker

    async def ask(self, name: str, request: Data, unwanted: Callable[[], Awaitable[bool]]) -> bytes:
        ticket = str(request.get("ticket"))
        async with self._download_seat if name == "download" else self._seats:
            if await unwanted() or not (worker := await self._take()):
                return refusal("stopped")
            assert worker.stdin
            worker.stdin.write(json.dumps([name, request]).encode() + b"\n")
            reading = asyncio.ensure_future(self._reply(worker, ticket))
            try:
                reason = await _watch(worker, reading, unwanted)
                if not reason and not reading.exception() and reading.result():
                    self._busy.remove(worker)
                    self._idle.append(worker)
                    return reading.result()
                return refusal(reason or "the work was too large for the explorer")
            finally:
                reading.cancel()
                self.progress.pop(ticket, None)
                if worker in self._busy:
                    self._busy.remove(worker)
                    await _stop(worker)
                    await self.stock()

    async def _reply(self, worker: Process, ticket: str) -> bytes:
        assert worker.stdout
        while (line := await worker.stdout.readline()).startswith(b"["):
            self.progress[ticket] = json.loads(line)
        return line

    async def close(self) -> None:
        self._is_closed = True
        async with self._starting:
            for worker in [*self._idle, *self._busy]:
                await _stop(worker)


async def _start() -> Process:
    command, environment = python_running("tilework.web.worker")
    return await asyncio.create_subprocess_exec(
        *command,
        stdin=PIPE,
        stdout=PIPE,
        limit=_MAX_REPLY,
        env=environment,
        start_new_session=True,  # so that Ctrl-C reaches the server alone
    )


async def _watch(
    worker: Process, reading: "asyncio.Future[bytes]", unwanted: Callable[[], Awaitable[bool]]
) -> str | None:
    """Wait for the reply, or say why not. The engines keep to the limits; this is the backstop."""
    began = time.monotonic()
    while not (await asyncio.wait([reading], timeout=0.05))[0]:
        if time.monotonic() - began > _PATIENCE and await unwanted():
            return "stopped"
        if time.monotonic() - began > SECONDS + 5:
            return f"no answer within {SECONDS} s; the command line has no such limit"
        with contextlib.suppress(psutil.Error):
            if psutil.Process(worker.pid).memory_info().rss > 1.3 * MEMORY:
                return "the work needs more memory than the explorer allows"
    return None


async def _stop(worker: Process) -> None:
    with contextlib.suppress(psutil.Error, ProcessLookupError):
        children = psutil.Process(worker.pid).children(recursive=True)
        worker.kill()
        for child in children:
            child.kill()
    await worker.wait()
