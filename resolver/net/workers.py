"""Threads that fetch ahead of need, and a memo that lets each fetch happen once."""

from __future__ import annotations

import contextlib
import queue
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

THREAD_NAME = "envresolve-prefetch"


class Once:
    """Does each piece of work once.

    The first caller of a key does it, and the rest wait for its result or exception.
    """

    def __init__(self) -> None:
        self._futures: dict[Hashable, Future[Any]] = {}

    def run(self, key: Hashable, work: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        future: Future[T] = self._futures.setdefault(key, mine)
        if future is mine:
            try:
                mine.set_result(work())
            except BaseException as cause:
                mine.set_exception(cause)
        return future.result()


class Workers:
    """Runs prefetches. Unlike an executor's, its threads never delay the exit for one that was not needed."""

    def __init__(self, most: int) -> None:
        self._tasks: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._most = most
        self._spare = threading.Semaphore(most)
        self._idle = threading.Semaphore(0)
        self._closed = False

    def submit(self, task: Callable[[], object]) -> None:
        if self._closed or not self._most:
            return
        self._tasks.put(task)
        if not self._idle.acquire(blocking=False) and self._spare.acquire(blocking=False):
            threading.Thread(target=self._work, name=THREAD_NAME, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        for _ in range(self._most):
            self._tasks.put(None)

    def _work(self) -> None:
        while (task := self._tasks.get()) and not self._closed:
            # A failure matters only if the result is needed, and whoever needs it meets the failure again.
            with contextlib.suppress(Exception):
                task()
            self._idle.release()
