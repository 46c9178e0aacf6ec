"""The streams of reports: a complete one first, and then what has changed."""

import json
import math
import queue

from .journal import Outcome
from .ros import Message

MAX_STREAMS = 8
MAX_WAITING = 256
KEEP_ALIVE_SECONDS = 0.5
# Counted rather than timed: while Sortie is away it starts nothing, so what it has missed is among the latest.
KEPT_ENDS = 256
MAX_ENDS_BYTES = 500_000


class Stream:
    """Carries reports to the thread of one connection."""

    def __init__(self) -> None:
        self.waiting: queue.Queue[bytes] = queue.Queue(MAX_WAITING)
        self.closed = False

    def put(self, report: Message) -> None:
        try:
            self.waiting.put_nowait(f"data: {json.dumps(report)}\n\n".encode())
        except queue.Full:
            self.closed = True  # Its reader gets a complete report when it connects again.


class Reports:
    def __init__(self, nodes: list[Message], boot_id: str) -> None:
        self._identity = {"nodes": nodes, "bootId": boot_id}
        self._streams: list[Stream] = []
        self._telemetry: Message = {}
        self._running: dict[str, Message] = {}
        self._ended: dict[str, Message] = {}
        self._new_telemetry: Message = {}
        self._new_actions: dict[str, Message] = {}
        self._sent_at = -math.inf

    def open(self) -> Stream:
        """Other streams stay open: Sortie probes a robot with a second one when it is added."""
        ended: list[Message] = []
        size = 0
        for status in reversed(self._ended.values()):
            if (size := size + len(json.dumps(status))) > MAX_ENDS_BYTES:
                break
            ended.insert(0, status)
        stream = Stream()
        stream.put({**self._identity, "telemetry": self._telemetry, "actions": [*ended, *self._running.values()]})
        self._streams = [each for each in self._streams if not each.closed] + [stream]
        if len(self._streams) > MAX_STREAMS:
            self._streams.pop(0).closed = True
        return stream

    def close_all(self) -> None:
        for stream in self._streams:
            stream.closed = True

    def telemetry(self, values: Message) -> None:
        self._new_telemetry.update(
            (name, value) for name, value in values.items() if self._telemetry.get(name) != value)
        self._telemetry = values

    def action(self, status: Message) -> None:
        """An end is sent again each time that it is given."""
        action_id = status["id"]
        if status["state"] != "RUNNING":
            self._running.pop(action_id, None)
            self._ended.pop(action_id, None)
            self._new_actions[action_id] = self._ended[action_id] = status
            if len(self._ended) > KEPT_ENDS:
                del self._ended[next(iter(self._ended))]
        elif self._running.get(action_id) != status:
            self._new_actions[action_id] = self._running[action_id] = status

    def end_of(self, action_id: str) -> Outcome | None:
        status = self._ended.get(action_id)
        return Outcome(status["state"], status["message"], status["outputs"]) if status else None

    def flush(self, now: float) -> None:
        changes = {"telemetry": self._new_telemetry, "actions": list(self._new_actions.values())}
        report = {key: value for key, value in changes.items() if value}
        if report or now - self._sent_at >= KEEP_ALIVE_SECONDS:
            self._new_telemetry, self._new_actions, self._sent_at = {}, {}, now
            for stream in self._streams:
                if not stream.closed:
                    stream.put(report)
