"""Doing something else while git is at work."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

_Result = TypeVar("_Result")


class Ahead(Generic[_Result]):
    """Work that starts now, in a thread. Its result, or its failure, is collected later."""

    def __init__(self, work: Callable[[], _Result]) -> None:
        self._outcome: list[_Result | BaseException] = []
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[[], _Result]) -> None:
        try:
            self._outcome.append(work())
        except BaseException as error:  # noqa: BLE001 (raised again by `result`)
            self._outcome.append(error)

    def result(self) -> _Result:
        self._thread.join()
        if isinstance(outcome := self._outcome[0], BaseException):
            raise outcome
        return outcome
