import math

import pytest
from rig import Rig

from sortie_ros.ros import Transform

SETTINGS = """
telemetry:
  battery: {topic: battery, type: sensor_msgs/msg/BatteryState, field: percentage, scale: 100, max_age: 10s}
  DoorOpen: {topic: door, type: std_msgs/msg/Bool, field: data, condition: true, latched: true}
  said: {topic: said, type: std_msgs/msg/String}
"""


def battery(rig: Rig, percentage: float, seconds: float = 0.25) -> object:
    rig.ros.emit("/battery", "sensor_msgs/msg/BatteryState", {"percentage": percentage})
    rig.run(seconds)
    return rig.telemetry["battery"]


def test_the_first_report_is_complete_and_later_ones_have_changes(rig: Rig) -> None:
    first = rig.boot(SETTINGS).first
    assert first["nodes"][-1] == {"id": "DoorOpen", "kind": "condition"}
    assert first["telemetry"] == {
        "pose": {"x": 1, "y": 2, "yaw": 0.5}, "speed": 0, "battery": None, "DoorOpen": None, "said": None}
    assert rig.run(2) == [{}] * 4
    rig.speed = -0.5
    assert [report for report in rig.run(1) if report] == [{"telemetry": {"speed": 0.5}}]


def test_a_value_is_withdrawn_when_it_is_old_or_no_number(rig: Rig) -> None:
    rig.boot(SETTINGS)
    assert [battery(rig, 0.5, 9), battery(rig, 0.5, 11), battery(rig, 0.25), battery(rig, math.nan)] == [
        50, None, 25, None]


def test_a_latched_value_lasts_as_long_as_its_publisher(rig: Rig) -> None:
    rig.boot(SETTINGS).ros.emit("/door", "std_msgs/msg/Bool", {"data": True})
    rig.run(100)
    assert rig.telemetry["DoorOpen"] is True
    del rig.ros.topics["/door"]
    rig.run(0.25)
    assert rig.telemetry["DoorOpen"] is None


def test_pose_and_speed_are_withdrawn_when_their_sources_fall_silent(rig: Rig) -> None:
    rig.boot().ros.transforms["map"] = Transform(5, 3, 4, 0)
    rig.speed = None
    rig.run(4)
    assert rig.telemetry == {"pose": {"x": 3, "y": 4, "yaw": 0}, "speed": None}
    rig.run(2)
    assert rig.telemetry == {"pose": None, "speed": None}


def test_a_silent_topic_and_a_huge_value_are_each_logged_once(rig: Rig, caplog: pytest.LogCaptureFixture) -> None:
    rig.boot(SETTINGS).ros.emit("/battery_state", "sensor_msgs/msg/BatteryState", {})
    rig.ros.emit("/said", "std_msgs/msg/String", {"data": "x" * 5000})
    rig.run(30)
    assert rig.telemetry["said"] is None
    assert caplog.messages[:2] == [
        "telemetry.said: the value exceeds 4096 bytes. Choose a field of it",
        "telemetry.battery: nothing has arrived on /battery. Topics of its type: /battery_state"]
    assert len(caplog.messages) == 3


def test_streams_are_bounded_in_number_and_length(rig: Rig) -> None:
    streams = [rig.boot().bridge.connect(0)] + [rig.bridge.connect(0) for _ in range(8)]
    assert [stream.closed for stream in streams] == [True] + [False] * 8
    rig.run(130)
    assert all(stream.closed for stream in streams)
