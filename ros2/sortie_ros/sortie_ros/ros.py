"""All that the bridge needs from ROS. `node.py` provides it with rclpy, and the tests with a fake.

Messages are plain dictionaries, names are absolute, nothing blocks, and only one thread calls.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Protocol

Message = dict[str, Any]


class GoalStatus(IntEnum):
    """As in action_msgs/msg/GoalStatus."""

    UNKNOWN = 0
    ACCEPTED = 1
    EXECUTING = 2
    CANCELING = 3
    SUCCEEDED = 4
    CANCELED = 5
    ABORTED = 6


@dataclass(frozen=True)
class Transform:
    stamp: int
    x: float
    y: float
    yaw: float


class Call(Protocol):
    """A request that has been sent."""

    def answer(self) -> Message | None: ...

    def drop(self) -> None:
        """Stops waiting for the answer."""


class ActionClient(Protocol):
    """An action's services and topics. Unlike rclpy's client, it takes goal ids from the caller."""

    def servers(self) -> frozenset[bytes]:
        """An id for each server of this name. A server that restarts gets another."""

    def ready(self) -> bool: ...

    def statuses(self) -> Mapping[bytes, int]:
        """The last list of goals that a server published, whoever sent them."""

    def reread_statuses(self) -> None:
        """Forgets that list, and asks the living servers for theirs."""

    def feedback(self, goal: bytes) -> Message | None: ...

    def send(self, goal: bytes, values: Message) -> Call:
        """The answer has `accepted`."""

    def result(self, goal: bytes) -> Call:
        """The answer has `status` and `result`. It comes when the goal ends, or at once if the goal is unknown."""

    def cancel(self, goal: bytes) -> None: ...


class ServiceClient(Protocol):
    def ready(self) -> bool: ...

    def call(self, values: Message) -> Call: ...


class Publisher(Protocol):
    def ready(self) -> bool:
        """Whether anyone subscribes."""

    def publish(self, values: Message) -> None: ...


class Ros(Protocol):
    namespace: str

    def fields(self, type_name: str, part: str = "") -> Mapping[str, str] | None:
        """Field names and types of a message, or of a part such as an action's `Goal`. None if it is not installed."""

    def constants(self, type_name: str, part: str) -> Mapping[str, int]: ...

    def action(self, name: str, type_name: str | None) -> ActionClient:
        """Without a type, goals can only be watched and cancelled."""

    def service(self, name: str, type_name: str) -> ServiceClient: ...

    def publisher(self, name: str, type_name: str) -> Publisher: ...

    def subscribe(self, name: str, type_name: str, field: str, latched: bool, heard: Callable[[Any], None]) -> None:
        """Passes on one field, such as `twist.twist`, of each message."""

    def is_published(self, topic: str) -> bool: ...

    def offered(self, kind: str) -> Mapping[str, str]:
        """The names and types of each `action`, `service` or `topic` that another node offers."""

    def transform(self, frame: str, link: str) -> Transform | None:
        """Where the link last was in the frame."""

    def locate(self, frame: str, other: str, stamp: int) -> Message | None:
        """The geometry_msgs/Transform of the other frame in the first, at these nanoseconds or, for zero, last."""

    def frames(self) -> list[str]: ...

    def forget_transforms(self) -> None: ...


def topics_of_type(ros: Ros, type_name: str) -> list[str]:
    """The names of the topics that others publish with this type."""
    return [name for name, offered in ros.offered("topic").items() if offered == type_name]


def resolve(ros: Ros, name: str) -> str:
    return name if name.startswith("/") else f"{ros.namespace.rstrip('/')}/{name}"
