"""Fits JSON values to ROS message types.

ROS's own conversion reads "false" as true and 1.5 as 1, and on Jazzy it checks no ranges by default.
"""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from . import poses
from .errors import BadValue, listing
from .ros import Message, Ros

LIST = re.compile(r"sequence<(?P<item>.+?)(, (?P<most>\d+))?>|(?P<fixed>.+)\[(?P<size>\d+)]")
INTEGER = re.compile(r"(?P<unsigned>u?)int(?P<bits>\d+)")
TEXT = re.compile(r"w?string(<(?P<most>\d+)>)?")
POSE = "geometry_msgs/PoseStamped"
DURATION = "builtin_interfaces/Duration"
LARGEST_FLOAT = 3.402823466e38


def field_type(ros: Ros, fields: Mapping[str, str], path: str) -> str:
    """The type at a path such as `target.z`."""
    found = ""
    for name in path.split("."):
        if name not in fields:
            raise BadValue(f"there is no field {name!r}. There are: {listing(fields, name)}")
        found = fields[name]
        fields = (ros.fields(found) if "/" in found and not LIST.fullmatch(found) else None) or {}
    return found


def port_type(ros_type: str) -> str:
    """The protocol's name for the type. A port without one takes any value."""
    if INTEGER.fullmatch(ros_type) or ros_type == "octet":
        return "int"
    if TEXT.fullmatch(ros_type):
        return "string"
    return {"boolean": "bool", "float": "double", "double": "double"}.get(ros_type, "")


def pick(message: Message, path: str) -> Any:
    value: Any = message
    for name in path.split("."):
        value = value[name]
    return value


def put(message: Message, path: str, value: Any) -> None:
    *parents, name = path.split(".")
    for parent in parents:
        message = message.setdefault(parent, {})
    message[name] = value


def to_json(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    if isinstance(value, dict):
        return {name: to_json(item) for name, item in value.items()}
    if isinstance(value, list):
        return [to_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def fits(value: Any, limit: int) -> bool:
    """Whether its JSON takes at most this many bytes."""
    return len(json.dumps(value)) <= limit


class Converter:
    """Converts the values of one message, and notes the frames of the poses among them."""

    def __init__(self, ros: Ros, frame: str) -> None:
        self._ros = ros
        self._frame = frame
        self.frames: set[str] = set()

    def convert(self, value: Any, ros_type: str) -> Any:
        if match := LIST.fullmatch(ros_type):
            return self._list(value, match)
        if "/" in ros_type:
            return self._message(value, ros_type)
        if match := INTEGER.fullmatch(ros_type):
            bits = int(match["bits"])
            least = 0 if match["unsigned"] else -(2 ** (bits - 1))
            return _integer(value, least, least + 2**bits - 1)
        if match := TEXT.fullmatch(ros_type):
            return _text(value, int(match["most"] or 2**20))
        if ros_type == "octet":
            return bytes([_integer(value, 0, 255)])
        if ros_type == "boolean":
            return boolean(value)
        if ros_type == "float" and abs(poses.number(value)) > LARGEST_FLOAT:
            raise BadValue(f"{value!r:.60} is too large for a float32")
        return poses.number(value)

    def _list(self, value: Any, match: re.Match[str]) -> list[Any]:
        item = match["item"] or match["fixed"]
        if item == POSE:
            value = poses.poses(value, self._frame)
        if not isinstance(value, list):
            raise BadValue(f"expected a list, not {value!r:.60}")
        if match["size"] and len(value) != int(match["size"]):
            raise BadValue(f"expected {match['size']} items, not {len(value)}")
        if match["most"] and len(value) > int(match["most"]):
            raise BadValue(f"expected at most {match['most']} items, not {len(value)}")
        return [self.convert(each, item) for each in value]

    def _message(self, value: Any, ros_type: str) -> Message:
        if ros_type == POSE:
            value = poses.pose(value, self._frame)
        elif ros_type == "nav_msgs/Goals":
            goals = poses.poses(value, self._frame)
            value = {"header": goals[0]["header"], "goals": goals}
        elif ros_type == DURATION and not isinstance(value, dict):
            if not 0 <= poses.number(value) < 2**31:
                raise BadValue(f"expected seconds from zero up, not {value!r:.60}")
            value = poses.time(round(poses.number(value) * 1e9))
        if not isinstance(value, dict):
            raise BadValue(f"expected the fields of a {ros_type}, not {value!r:.60}")
        fields, message = self._ros.fields(ros_type) or {}, {}
        for name in value:
            if name not in fields:
                raise BadValue(f"{ros_type} has no field {name!r:.60}. It has: {listing(fields)}")
            try:
                message[name] = self.convert(value[name], fields[name])
            except BadValue as error:
                raise BadValue(f"{name}: {error}") from error
        if ros_type == POSE:
            self.frames.add(message["header"]["frame_id"])
        return message


def boolean(value: Any) -> bool:
    text = str(value).lower()
    if text not in ("true", "false", "1", "0"):
        raise BadValue(f"expected true or false, not {value!r:.60}")
    return text in ("true", "1")


def _integer(value: Any, least: int, most: int) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not re.fullmatch(r"-?[0-9]{1,20}", str(value)) or not least <= int(value) <= most:
        raise BadValue(f"expected a whole number from {least} to {most}, not {value!r:.60}")
    return int(value)


def _text(value: Any, most: int) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        value = str(value)  # A subtree's attribute that spells a number arrives as one.
    if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
        raise BadValue(f"expected text, not {value!r:.60}")
    if len(value.encode()) > most:
        raise BadValue(f"the text is longer than {most} bytes")
    return value
