"""Each usual mistake gets a message that names its place."""

import re
from pathlib import Path

import pytest
from rig import Rig

from sortie_ros.config import load
from sortie_ros.errors import SetupError

PACKAGE = Path(__file__).parents[1]
LIFT = "leaves: {Lift: {action: lift, type: acme/action/Lift, %s}}"
DOOR = "telemetry: {Door: {topic: door, type: std_msgs/msg/String, %s}}"


@pytest.mark.parametrize("settings, message", [
    ("[]", "the file: expected keys with values"),
    ("namspace: a", "namspace: no such setting. There are: namespace,"),
    ("namespace: amr-7", "namespace: expected a ROS name"),
    ("listen: 9000", "listen: expected an address and a port"),
    ("listen: 0.0.0.0:9000", "token_file: is needed to listen on 0.0.0.0"),
    ("token_file: missing", "token_file: [Errno 2]"),
    ("stop_after: 0", "stop_after: expected a number of at least 1s"),
    ("stop_after: .inf", "stop_after: expected a number"),
    ("stop_after: 500ms", "stop_after: expected a number"),
    ("base: false", "base: Nav2 needs it"),
    ("nav2: {servers: {Navigate: go}}", "nav2.servers.Navigate: no such leaf. There are: NavigateToPose"),
    ("leaves: {Lift: {type: acme/action/Lift}}", "leaves.Lift: needs exactly one of"),
    ("leaves: {Lift: {action: lift, type: acme/Lift}}", "leaves.Lift.type: expected package/action/Name"),
    ("leaves: {Lift: {action: lift, type: acme/action/Lyft}}", "leaves.Lift.type: acme/action/Lyft is not installed"),
    ("leaves: {Lift: {action: spin, type: acme/action/Lift}}", "leaves.Lift.type: another leaf has nav2_msgs/"),
    ("leaves: {Spin: {action: lift, type: acme/action/Lift}}", "leaves.Spin: Nav2 has a leaf of this name"),
    (LIFT % "inputs: {height: target.h}", "leaves.Lift.inputs.height: there is no field 'h'. There are: x, y, z"),
    (LIFT % "inputs: {name: target.z}", "leaves.Lift.name: no port can have this name"),
    (LIFT % "inputs: {height: target.z}, outputs: [height]", "leaves.Lift.height: is both an input and an output"),
    (LIFT % "inputs: {h: target.z}, defaults: {h: up}", "leaves.Lift.defaults.h: expected a number"),
    (LIFT % "success: height", "leaves.Lift.success: the field height is no bool"),
    ("leaves: {Go: {publish: [beep, /amr7/goal_pose], type: std_msgs/msg/Bool}}", "leaves.Go.publish: /amr7/goal_pose"),
    (LIFT % "moves: maybe", "leaves.Lift.moves: expected true or false"),
    (DOOR % "field: date", "telemetry.Door.field: there is no field 'date'"),
    (DOOR % "field: data, condition: true", "telemetry.Door.field: a condition needs"),
    (DOOR % "field: data, scale: 2", "telemetry.Door.scale: only a number")])
def test_mistakes_in_the_file(rig: Rig, settings: str, message: str) -> None:
    with pytest.raises(SetupError, match="^" + re.escape(message)):
        rig.build(settings)


@pytest.mark.parametrize("text, message", [("a: [", "line 1"), ("leaves:\nleaves:", "line 2: leaves is set twice")])
def test_broken_yaml(tmp_path: Path, text: str, message: str) -> None:
    (tmp_path / "bridge.yaml").write_text(text)
    with pytest.raises(SetupError, match=message):
        load(tmp_path / "bridge.yaml")


def test_the_shipped_file_and_those_in_the_manual_are_right(rig: Rig) -> None:
    manual = (PACKAGE.parents[1] / "docs" / "ros2.md").read_text()
    (rig.folder / "token").write_text("s3cret\n")
    examples = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for text in [(PACKAGE / "config" / "bridge.yaml").read_text(), *examples]:
        assert rig.build(text).config.stop_after == 25


def test_nothing_is_discovered(rig: Rig) -> None:
    assert "ROS_DOMAIN_ID" in rig.build().link_error()


def test_a_wrong_namespace(rig: Rig) -> None:
    rig.build("namespace: amr8").ros.action("/amr7/navigate_to_pose", "nav2_msgs/action/NavigateToPose").start()
    assert rig.link_error() == ("no action server /amr8/navigate_to_pose. Check namespace and the name. "
                                "Of its type there are: /amr7/navigate_to_pose")


@pytest.mark.parametrize("settings, message", [
    ("base: {odom: odometry}", "no odometry arrives on /odometry. Check base.odom. Odometry topics: /odom"),
    ("base: {frame: world}", "TF does not lead from world to base_link. Give the robot its initial pose"),
    ("base: {link: base}", "TF does not lead from map to base")])
def test_a_wrong_base(rig: Rig, settings: str, message: str) -> None:
    rig.build(settings).navigator.start()
    assert rig.link_error().startswith(message)


def test_the_link_comes_up_once_the_mistake_is_gone(rig: Rig) -> None:
    rig.build().navigator.start()
    transforms, rig.ros.transforms = rig.ros.transforms, {}
    assert rig.link_error() == "no transforms arrive on /tf. Check base.tf"
    rig.ros.transforms = transforms
    rig.run(1)
    rig.connect()
    assert rig.telemetry["pose"]


def test_two_robots_with_one_name_get_no_goal(rig: Rig) -> None:
    rig.boot().navigator.ids |= {b"twin"}
    rig.run(2)
    assert rig.refusal("NavigateToPose", goal="4;2").startswith("503 2 servers are named /navigate_to_pose")


def test_a_server_that_is_not_running(rig: Rig) -> None:
    rig.boot().ros.actions["/spin"].kill()
    rig.run(0.25)
    assert rig.refusal("Spin").startswith("503 no action server /spin. Is it started? There are:")


def test_a_robot_without_a_base(rig: Rig) -> None:
    rig.speed = None
    rig.boot("{nav2: false, base: false, leaves: {Lift: {action: lift, type: acme/action/Lift}}}").start("Lift")
    rig.bridge.cancel("a")
    assert (rig.after(0.125), rig.first["telemetry"]) == ("CANCELED", {})
