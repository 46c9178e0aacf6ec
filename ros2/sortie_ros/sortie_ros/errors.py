"""Mistakes that a user can correct. Each message names the place and the cause."""

import difflib
from collections.abc import Iterable


class SetupError(Exception):
    """The bridge cannot start."""


class BadValue(Exception):
    """A value does not fit the field that it is meant for."""


class Refusal(Exception):
    """A request is turned down with an HTTP status. Sortie sends a start again after 503, and fails it after 4xx."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def listing(names: Iterable[str], like: str = "") -> str:
    """A few of the names, those most like the given one first."""
    ranked = sorted(names, key=lambda name: (-difflib.SequenceMatcher(None, like, name).ratio(), name))
    return ", ".join(ranked[:8]) + (", ..." if len(ranked) > 8 else "") or "none"
