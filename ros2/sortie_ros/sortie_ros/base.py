"""The mobile base: whether it stands still, from odometry, and where it is, from TF."""

import math
from collections.abc import Callable
from typing import Any

from . import poses
from .config import BaseConfig
from .errors import BadValue, listing
from .ros import Message, Ros, resolve, topics_of_type

ODOMETRY = "nav_msgs/msg/Odometry"
STILL_SECONDS = 0.3
ODOMETRY_AGE = 1.0
POSE_AGE = 5.0


class Base:
    def __init__(self, ros: Ros, config: BaseConfig, clock: Callable[[], float]) -> None:
        self._ros = ros
        self._config = config
        self._clock = clock
        self._topic = resolve(ros, config.odom)
        self._speed = math.nan
        self._heard_at = -math.inf
        self._still_since = math.inf
        self._stamp: int | None = None
        self._stamp_at = 0.0
        ros.subscribe(self._topic, ODOMETRY, "twist.twist", False, self._hear)

    def _hear(self, twist: Message) -> None:
        self._speed = math.hypot(twist["linear"]["x"], twist["linear"]["y"])
        if not (self._speed <= self._config.still_speed and abs(twist["angular"]["z"]) <= self._config.still_turn):
            self._still_since = math.inf
        elif self._still_since == math.inf or not self._is_fresh():
            self._still_since = self._clock()
        self._heard_at = self._clock()

    def _is_fresh(self) -> bool:
        return self._clock() - self._heard_at <= ODOMETRY_AGE

    def has_stood_since(self, moment: float) -> bool:
        """Only messages count, so silence is never taken for a standstill."""
        return self._is_fresh() and self._heard_at - max(moment, self._still_since) >= STILL_SECONDS

    def waiting_for(self) -> str:
        return "the base to stand still" if self._is_fresh() else f"odometry on {self._topic} to show a standstill"

    def speed(self) -> float | None:
        return round(self._speed, 3) if self._is_fresh() and math.isfinite(self._speed) else None

    def pose(self) -> Message | None:
        found = self._ros.transform(self._config.frame, self._config.link)
        if found is None or not math.isfinite(found.x + found.y + found.yaw):
            return None
        # Stamps may be in simulated time, so age is counted from when one last changed. Static ones are zero.
        if found.stamp != self._stamp or found.stamp == 0:
            self._stamp, self._stamp_at = found.stamp, self._clock()
        if self._clock() - self._stamp_at > POSE_AGE:
            self._ros.forget_transforms()  # Or TF would ignore a simulation whose time has begun again.
            return None
        return {"x": round(found.x, 3), "y": round(found.y, 3), "yaw": round(found.yaw, 3)}

    def odometry_problem(self) -> str | None:
        if self._is_fresh():
            return None
        others = topics_of_type(self._ros, ODOMETRY)
        return f"no odometry arrives on {self._topic}. Check base.odom. Odometry topics: {listing(others, self._topic)}"

    def pose_problem(self) -> str | None:
        if self.pose() is not None:
            return None
        frames, config = self._ros.frames(), self._config
        if not frames:
            return f"no transforms arrive on {resolve(self._ros, config.tf)}. Check base.tf"
        return (f"TF does not lead from {config.frame} to {config.link}. Give the robot its initial pose, "
                f"or check base.frame and base.link. Frames: {listing(frames, config.frame)}")

    def frame_problem(self, frame: str) -> str | None:
        if self._ros.transform(frame, self._config.link) is not None:
            return None
        return f"TF does not know the goal's frame {frame!r:.60}. Frames: {listing(self._ros.frames(), frame[:60])}"

    def in_fixed_frame(self, value: Any) -> Any:
        """The value with each of its poses in the base's fixed frame.

        Humble transforms a goal anew for each plan, so one in a frame that moves with the robot is never reached.
        """
        if isinstance(value, list):
            return [self.in_fixed_frame(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value.keys() == {"header", "pose"}:
            return self._pose_in_fixed_frame(value)
        fields = {name: self.in_fixed_frame(item) for name, item in value.items()}
        if fields.keys() == {"header", "goals"}:
            fields["header"] = fields["goals"][0]["header"]
        return fields

    def _pose_in_fixed_frame(self, pose: Message) -> Message:
        frame, stamp = pose["header"]["frame_id"], pose["header"]["stamp"]
        if frame == self._config.frame:
            return pose
        found = self._ros.locate(self._config.frame, frame, stamp.get("sec", 0) * 10**9 + stamp.get("nanosec", 0))
        if found is None:
            raise BadValue(f"TF does not know where {frame!r:.60} was at the goal's stamp. A stamp of 0 means now")
        return poses.transformed(pose["pose"], found, self._config.frame)
