"""Batches for a GPU, which is idle with less."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor


class Batcher[Item, Result]:
    """Joins the lists that threads bring while `function` is busy, and calls it once for all."""

    def __init__(self, function: Callable[[list[Item]], list[Result]]) -> None:
        self._function, self._thread = function, ThreadPoolExecutor(1)
        self._waiting: deque[tuple[list[Item], Future[list[Result]]]] = deque()

    def __call__(self, items: list[Item]) -> list[Result]:
        answer: Future[list[Result]] = Future()
        self._waiting.append((items, answer))
        self._thread.submit(self._serve)
        return answer.result()

    def _serve(self) -> None:
        calls = [self._waiting.popleft() for _ in range(len(self._waiting))]
        try:
            results = iter(self._function([item for items, _ in calls for item in items]))
        except Exception as error:
            for _, answer in calls:
                answer.set_exception(error)
        else:
            for items, answer in calls:
                answer.set_result([next(results) for _ in items])
