"""Follows action servers and their goals. ROS tells a client neither that a server has died nor that it is new."""

import math
from collections.abc import Callable

from .errors import listing
from .ros import GoalStatus, Ros

ACTIVE = (GoalStatus.ACCEPTED, GoalStatus.EXECUTING, GoalStatus.CANCELING)
# After a server is discovered, its list of goals is still on the way, and it may not have discovered the bridge.
SETTLE_SECONDS = 1.0
CANCEL_EVERY = 0.5


def absence(ros: Ros, kind: str, name: str, type_name: str) -> str:
    """Says that an action or a service is not there, and what is."""
    offered = ros.offered(kind)
    if offered.get(name, type_name) != type_name:
        return f"the {kind} {name} has the type {offered[name]}, not {type_name}"
    if alike := [other for other in offered if offered[other] == type_name and other != name]:
        return f"no {kind} server {name}. Check namespace and the name. Of its type there are: {listing(alike, name)}"
    if offered:
        return f"no {kind} server {name}. Is it started? There are: {listing(offered, name)}"
    return f"no {kind} server {name}, nor any other. Is it started, with this ROS_DOMAIN_ID and RMW_IMPLEMENTATION?"


class Server:
    def __init__(self, ros: Ros, name: str, type_name: str | None, clock: Callable[[], float]) -> None:
        self.name = name
        self.type = type_name
        self.client = ros.action(name, type_name)
        self.seen_at = -math.inf
        self._ros = ros
        self._clock = clock
        self._ids: frozenset[bytes] = frozenset()
        self._ready = False
        self._changed_at = -math.inf
        self._cancelled_at: dict[bytes, float] = {}

    def poll(self) -> None:
        ids = self.client.servers()
        if ids != self._ids:
            self._ids, self._changed_at = ids, self._clock()
            self.client.reread_statuses()
        self._ready = bool(ids) and self.client.ready()
        if self._ready:
            self.seen_at = self._clock()

    def is_settled(self) -> bool:
        return not self._ids or self._clock() - self._changed_at >= SETTLE_SECONDS

    def is_discovered(self) -> bool:
        return bool(self._ids) and self.is_settled()

    def is_ready(self) -> bool:
        return self._ready and self.is_settled()

    def problem(self) -> str | None:
        """Why no goal can be sent."""
        if not self._ready:
            return absence(self._ros, "action", self.name, self.type or "")
        if len(self._ids) > 1:
            return f"{len(self._ids)} servers are named {self.name}. Give each robot a namespace or ROS_DOMAIN_ID"
        return None if self.is_settled() else f"{self.name} has only just appeared"

    def active(self) -> list[bytes]:
        return [goal for goal, status in self.client.statuses().items() if status in ACTIVE] if self._ids else []

    def cancel(self, goal: bytes, at_once: bool = False) -> None:
        """May be called at every tick."""
        now = self._clock()
        self._cancelled_at = {each: at for each, at in self._cancelled_at.items() if now - at < CANCEL_EVERY}
        if at_once or goal not in self._cancelled_at:
            self._cancelled_at[goal] = now
            self.client.cancel(goal)
