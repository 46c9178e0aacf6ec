"""Keeps an error in one part of the bridge from ending it, because it must live on to stop the robot."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

LOG_EVERY = 30.0


class Guard:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._logged_at: dict[str, float] = {}

    @contextmanager
    def __call__(self, work: str) -> Iterator[None]:
        """An error may come back at every tick, so it is logged only now and then."""
        try:
            yield
        except Exception:
            if self._clock() - self._logged_at.get(work, -math.inf) >= LOG_EVERY:
                self._logged_at[work] = self._clock()
                log.exception("%s failed", work)
