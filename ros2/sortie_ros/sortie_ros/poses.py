"""The ways to write a pose. Each becomes the fields of a geometry_msgs/PoseStamped."""

import math
from typing import Any

from .errors import BadValue
from .ros import Message

SPELLINGS = "x;y, x;y;yaw, stamp;frame;x;y;z;qx;qy;qz;qw, {x, y, yaw, frame} or a PoseStamped"


def number(value: Any) -> float:
    """Text is taken too, because that is how a port without a type arrives."""
    try:
        if not isinstance(value, bool) and math.isfinite(float(value)):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise BadValue(f"expected a number, not {value!r:.60}")


def time(nanoseconds: int) -> Message:
    return dict(zip(("sec", "nanosec"), divmod(nanoseconds, 10**9)))


def pose(value: Any, frame: str) -> Message:
    """The frame is used unless the value names one. A stamp of zero tells TF to use its latest transform."""
    if isinstance(value, str):
        parts = [part.strip() for part in value.split(";")]
        if len(parts) in (2, 3):
            return pose(dict(zip(("x", "y", "yaw"), parts)), frame)
        if len(parts) == 9:
            return _stamped(time(int(number(parts[0]))), parts[1] or frame, parts[2:5], parts[5:])
    elif isinstance(value, dict) and "pose" in value:
        _keys(value, "pose", "header")
        header, inner = _keys(value.get("header", {}), "", "stamp frame_id"), value["pose"]
        at = _keys(_keys(inner, "position", "orientation")["position"], "x y", "z")
        turn = _keys(inner.get("orientation", {"w": 1}), "w", "x y z")
        return _stamped(_keys(header.get("stamp", time(0)), "", "sec nanosec"), header.get("frame_id") or frame,
                        [at.get(axis, 0) for axis in "xyz"], [turn.get(axis, 0) for axis in "xyzw"])
    elif isinstance(value, dict):
        half = number(_keys(value, "x y", "yaw frame").get("yaw", 0)) / 2
        return _stamped(
            time(0), value.get("frame") or frame, [value["x"], value["y"], 0], [0, 0, math.sin(half), math.cos(half)])
    raise BadValue(f"{value!r:.60} is no pose. Write {SPELLINGS}")


def poses(value: Any, frame: str) -> list[Message]:
    """A list of poses, a nav_msgs/Goals, or Nav2's text: nine fields for each, after `stamp;frame` in newer ones."""
    if isinstance(value, dict) and "goals" in value:
        frame = _keys(value.get("header", {}), "", "stamp frame_id").get("frame_id") or frame
        value = value["goals"]
    elif isinstance(value, str):
        parts = value.split(";")
        if len(parts) % 9 == 2 and len(parts) > 2:
            frame, parts = parts[1].strip() or frame, parts[2:]
        if len(parts) % 9:
            raise BadValue("expected stamp;frame;x;y;z;qx;qy;qz;qw for each pose, or a JSON list of poses")
        value = [";".join(parts[start:start + 9]) for start in range(0, len(parts), 9)]
    if not isinstance(value, list) or not value:
        raise BadValue(f"expected a list of at least one pose, not {value!r:.60}")
    return [pose(each, frame) for each in value]


def transformed(pose: Message, transform: Message, frame: str) -> Message:
    """A geometry_msgs/Pose in the frame that the transform leads to."""
    x, y, z, w = turn = [transform["rotation"][axis] for axis in "xyzw"]
    turned = _product(_product(turn, [*(pose["position"][axis] for axis in "xyz"), 0]), [-x, -y, -z, w])
    return _stamped(time(0), frame, [part + transform["translation"][axis] for part, axis in zip(turned, "xyz")],
                    _product(turn, [pose["orientation"][axis] for axis in "xyzw"]))


def _product(left: list[float], right: list[float]) -> list[float]:
    """Of two quaternions, each as x, y, z, w."""
    (a, b, c, d), (x, y, z, w) = left, right
    return [d * x + a * w + b * z - c * y, d * y - a * z + b * w + c * x,
            d * z + a * y - b * x + c * w, d * w - a * x - b * y - c * z]


def _keys(value: Any, required: str, optional: str) -> Message:
    """A misspelt or missing coordinate must not become zero, which is a place that the robot would drive to."""
    if not isinstance(value, dict):
        raise BadValue(f"expected an object in the pose, not {value!r:.60}")
    known = f"{required} {optional}".split()
    for key in value:
        if key not in known and key != "__type":  # BehaviorTree.CPP adds that one to its JSON.
            raise BadValue(f"a pose has no {key!r:.60} there, only {', '.join(known)}")
    for key in required.split():
        if key not in value:
            raise BadValue(f"the pose lacks {key!r}")
    return {key: value[key] for key in known if key in value}


def _stamped(stamp: Message, frame: Any, position: list[Any], rotation: list[Any]) -> Message:
    quaternion = [number(part) for part in rotation]
    length = math.hypot(*quaternion)
    if abs(length - 1) > 0.05:
        raise BadValue(f"the orientation is no unit quaternion: its length is {length:.3g}")
    return {"header": {"stamp": stamp, "frame_id": frame},
            "pose": {"position": dict(zip("xyz", map(number, position))),
                     "orientation": dict(zip("xyzw", (part / length for part in quaternion)))}}
