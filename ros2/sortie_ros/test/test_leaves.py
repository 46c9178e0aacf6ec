"""What each leaf sends for its inputs, and reports of the answer."""

import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from fake_ros import POSE, FakeRos
from rig import Rig

from sortie_ros.errors import BadValue
from sortie_ros.messages import Converter
from sortie_ros.ros import GoalStatus, Message

PACKAGE = Path(__file__).parents[1]
HALF = math.sqrt(0.5)
NINE = "0;map;4;2;0;0;0;0;1"
DECLARED = """
leaves:
  Lift: {action: [lift, rear/lift], type: acme/action/Lift, inputs: {height: target.z}, outputs: {reached: height}}
  Reset: {service: reset, type: std_srvs/srv/Trigger, success: success, message: message}
  Beep: {publish: beep, type: std_msgs/msg/Bool, inputs: {enabled: data}, defaults: {enabled: true}}
"""


def stamped(frame: str = "map", z: float = 0, w: float = 1) -> Message:
    return {"header": {"stamp": {"sec": 0, "nanosec": 0}, "frame_id": frame},
            "pose": {"position": {"x": 4, "y": 2, "z": 0}, "orientation": {"x": 0, "y": 0, "z": z, "w": w}}}


def seconds(sec: int, nanosec: int = 0) -> Message:
    return {"sec": sec, "nanosec": nanosec}


@pytest.mark.parametrize("goal, pose", [
    ("4;2", stamped()), (NINE, stamped()), ({"x": 4, "y": 2}, stamped()), (stamped(), stamped()),
    ({"x": 4, "y": 2, "frame": "map"}, stamped()), ({"pose": {"position": {"x": 4, "y": 2}}}, stamped()),
    (f"4; 2; {math.pi}", stamped(z=1, w=math.cos(math.pi / 2))), ("0;;4;2;0;0;0;0;0.99", stamped())])
def test_spellings_of_a_pose(rig: Rig, goal: Any, pose: Message) -> None:
    rig.boot().start("NavigateToPose", goal=goal, server_timeout="20")
    assert rig.navigator.sent[0][1] == {"pose": pose}


@pytest.mark.parametrize("goal, frame, stamp, rotation, position, orientation", [
    ({"x": 4, "y": 2, "frame": "base_link"}, "base_link", 0, (0, 0, HALF, HALF), (8, 24, 1), (0, 0, HALF, HALF)),
    (stamped("odom", z=1, w=0), "odom", 0, (0, 0, HALF, HALF), (8, 24, 1), (0, 0, HALF, -HALF)),
    ("7;base_link;4;2;0;0;0;0;1", "base_link", 7, (0, 0, 0, 1), (14, 22, 1), (0, 0, 0, 1)),
    ("0;camera;1;2;3;0.5;-0.5;0.5;0.5", "camera", 0, (-0.5, 0.5, -0.5, 0.5), (13, 19, -1), (0, 0, 0, 1))])
def test_a_goal_in_another_frame_is_fixed_on_the_map_before_it_is_sent(
        rig: Rig, goal: Any, frame: str, stamp: int, rotation: Any, position: Any, orientation: Any) -> None:
    rig.boot().ros.located[frame, stamp] = {
        "translation": {"x": 10, "y": 20, "z": 1}, "rotation": dict(zip("xyzw", rotation))}
    rig.start("NavigateToPose", goal=goal)
    assert rig.navigator.sent[0][1]["pose"] == {"header": stamped()["header"], "pose": {
        "position": pytest.approx(dict(zip("xyz", position))),
        "orientation": pytest.approx(dict(zip("xyzw", orientation)))}}


def test_the_poses_of_other_actions_keep_their_frames(rig: Rig) -> None:
    rig.build()
    rig.ros.types.update({"nav2_msgs/action/Reach Goal": {"to": POSE}, "nav2_msgs/action/Reach Result": {}})
    rig.navigator.start()
    rig.crash("leaves: {Reach: {action: reach, type: nav2_msgs/action/Reach, inputs: [to]}}")
    rig.ros.actions["/reach"].start()
    rig.run(2)
    rig.start("Reach", to=stamped("base_link"))
    assert rig.ros.actions["/reach"].sent[0][1] == {"to": stamped("base_link")}


def test_each_pose_of_a_route_is_fixed_on_the_map(rig: Rig) -> None:
    rig.boot(release="rolling").ros.located["base_link", 0] = {
        "translation": {"x": 3, "y": 2, "z": 0}, "rotation": {"x": 0, "y": 0, "z": 0, "w": 1}}
    rig.start("NavigateThroughPoses", goals=[{"x": 1, "y": 0, "frame": "base_link"}, "4;2"])
    assert rig.ros.actions["/navigate_through_poses"].sent[0][1] == {
        "poses": {"header": stamped()["header"], "goals": [stamped()] * 2}}


@pytest.mark.parametrize("release, leaf, inputs, server, values", [
    ("humble", "NavigateThroughPoses", {"goals": f"{NINE};{NINE}"}, "navigate_through_poses",
     {"poses": [stamped(), stamped()]}),
    ("rolling", "NavigateThroughPoses", {"goals": f"0;map;{NINE}"}, "navigate_through_poses",
     {"poses": {"header": stamped()["header"], "goals": [stamped()]}}),
    ("jazzy", "FollowWaypoints", {"goals": ["4;2", {"x": 4, "y": 2}]}, "follow_waypoints", {"poses": [stamped()] * 2}),
    ("jazzy", "DockRobot", {"dock_id": "home"}, "dock_robot",
     {"use_dock_id": True, "dock_id": "home", "max_staging_time": 1000, "navigate_to_staging_pose": True}),
    ("jazzy", "DockRobot", {"use_dock_id": "false", "dock_pose": "4;2"}, "dock_robot",
     {"use_dock_id": False, "dock_pose": stamped(), "max_staging_time": 1000, "navigate_to_staging_pose": True}),
    ("jazzy", "UndockRobot", {}, "undock_robot", {"max_undocking_time": 30}),
    ("humble", "Spin", {"is_recovery": False, "disable_collision_checks": False}, "spin",
     {"target_yaw": 1.57, "time_allowance": seconds(10)}),
    ("rolling", "BackUp", {"backup_dist": 1, "disable_collision_checks": True}, "backup",
     {"target": {"x": 1}, "speed": 0.025, "time_allowance": seconds(10), "disable_collision_checks": True}),
    ("humble", "Wait", {"wait_duration": 2.5}, "wait", {"time": seconds(2, 500_000_000)})])
def test_nav2_goals(rig: Rig, release: str, leaf: str, inputs: Message, server: str, values: Message) -> None:
    rig.boot(release=release).start(leaf, **inputs)
    assert rig.ros.actions[f"/{server}"].sent[0][1] == values


@pytest.mark.parametrize("leaf, inputs, message", [
    ("Navigate", {}, "no leaf 'Navigate'. There are: NavigateToPose,"),
    ("NavigateToPose", {}, "NavigateToPose needs the input goal"),
    ("NavigateToPose", {"goal": None}, "NavigateToPose needs the input goal"),
    ("NavigateToPose", {"gaol": "4;2"}, "NavigateToPose has no input 'gaol'. It has: goal,"),
    ("NavigateToPose", {"goal": "kitchen"}, "goal: 'kitchen' is no pose. Write x;y"),
    ("NavigateToPose", {"goal": {"x": 4}}, "goal: the pose lacks 'y'"),
    ("NavigateToPose", {"goal": {"x": 4, "y": 2, "theta": 1}}, "goal: a pose has no 'theta'"),
    ("NavigateToPose", {"goal": {"pose": {}}}, "goal: the pose lacks 'position'"),
    ("NavigateToPose", {"goal": "4;nan"}, "goal: expected a number, not 'nan'"),
    ("NavigateToPose", {"goal": {"x": True, "y": 2}}, "goal: expected a number, not True"),
    ("NavigateToPose", {"goal": "0;map;4;2;0;0;0;0;0"}, "goal: the orientation is no unit quaternion"),
    ("NavigateToPose", {"goal": "0;mpa;4;2;0;0;0;0;1"}, "TF does not know the goal's frame 'mpa'. Frames: map,"),
    ("NavigateToPose", {"goal": "4;2", "server_name": "x"}, "server_name: the bridge's file allows /navigate_to_pose,"),
    ("NavigateToPose", {"goal": "7;base_link;4;2;0;0;0;0;1"}, "TF does not know where 'base_link' was at the goal's"),
    ("FollowWaypoints", {"goals": []}, "goals: expected a list of at least one pose"),
    ("FollowWaypoints", {"goals": "1;2;3;4"}, "goals: expected stamp;frame;"),
    ("DockRobot", {"dock_pose": "4;2"}, "DockRobot needs a dock_id"),
    ("Spin", {"disable_collision_checks": True}, "disable_collision_checks: this release of Nav2 cannot"),
    ("Wait", {"wait_duration": -1}, "wait_duration: expected seconds from zero up")])
def test_bad_inputs_are_refused(rig: Rig, leaf: str, inputs: Message, message: str) -> None:
    assert rig.boot().refusal(leaf, **inputs).startswith(f"422 {message}")
    assert not any(action.sent for action in rig.ros.actions.values())


@pytest.mark.parametrize("ros_type, good, converted, bad", [
    ("boolean", "false", False, "no"), ("uint8", 255.0, 255, 256), ("int8", "-128", -128, 1.5), ("int32", 1, 1, True),
    ("uint64", 2**64 - 1, 2**64 - 1, -1), ("float", 1, 1.0, 1e39), ("double", "2.5", 2.5, 10**400),
    ("octet", 7, b"\7", 256), ("string<2>", 12, "12", "äö"), ("string", "ä", "ä", "\ud800"), ("string", "", "", "a\0"),
    ("double[2]", [1, 2], [1.0, 2.0], [1]), ("sequence<string<3>, 1>", ["a"], ["a"], ["a", "b"]),
    ("sequence<int8>", [], [], "1"), ("geometry_msgs/Point", {"z": 1}, {"z": 1.0}, {"w": 1})])
def test_values_must_fit_their_fields(ros_type: str, good: Any, converted: Any, bad: Any) -> None:
    converter = Converter(FakeRos(), "map")
    assert repr(converter.convert(good, ros_type)) == repr(converted)
    with pytest.raises(BadValue):
        converter.convert(bad, ros_type)


def test_a_failure_carries_nav2_s_code(rig: Rig) -> None:
    rig.boot().navigate()
    rig.navigator.end(GoalStatus.ABORTED, error_code=208, error_msg="")
    message = "/navigate_to_pose aborted the goal: error 208 NO_VALID_PATH"
    assert rig.after(1) == f"FAILED {message}"
    assert rig.actions["a"]["outputs"] == {"error_code_id": 208, "error_msg": message}


@pytest.mark.parametrize("missed", [1, {"index": 1}, {"waypoint_index": 1}])
def test_missed_waypoints_are_a_failure(rig: Rig, missed: Any) -> None:
    rig.boot().start("FollowWaypoints", goals=["1;1", "2;2"])
    rig.ros.actions["/follow_waypoints"].end(GoalStatus.SUCCEEDED, missed_waypoints=[missed])
    assert rig.after(1) == "FAILED /follow_waypoints reported a failure: missed waypoints 1, counted from 0"


@pytest.mark.parametrize("leaf, inputs, server, field, values", [
    ("NavigateToPose", {"goal": "4;2"}, "/navigate_to_pose", "distance_remaining", [8, 6, 0]),
    ("FollowWaypoints", {"goals": ["1;1"] * 4}, "/follow_waypoints", "current_waypoint", [1]),
    ("Spin", {"spin_dist": -2}, "/spin", "angular_distance_traveled", [-0.5]),
    ("BackUp", {"backup_dist": 1}, "/backup", "distance_traveled", [0.25]),
    ("Wait", {}, "/wait", "time_left", [seconds(4), seconds(3)])])
def test_progress(rig: Rig, leaf: str, inputs: Message, server: str, field: str, values: list[Any]) -> None:
    rig.boot().start(leaf, **inputs)
    for value in values:
        rig.ros.actions[server].latest_feedback = {field: value}
        rig.run(0.25)
    assert rig.actions["a"]["progress"] == 0.25


def test_ports_have_types_so_that_sortie_checks_a_tree_before_it_runs(rig: Rig) -> None:
    assert {port["name"]: port["type"] for port in rig.boot().first["nodes"][-1]["ports"]} == {
        "wait_duration": "double", "server_timeout": "", "server_name": "string", "error_code_id": "int",
        "error_msg": "string"}


def test_humble_has_no_docking(rig: Rig) -> None:
    assert [node["id"] for node in rig.boot(release="humble").first["nodes"]] == [
        "NavigateToPose", "NavigateThroughPoses", "FollowWaypoints", "Spin", "BackUp", "Wait"]


def test_the_palette_has_the_leaves_ports_and_defaults_that_the_bridge_reports(rig: Rig) -> None:
    palette = ElementTree.parse(PACKAGE.parents[1] / "trees" / "ros2" / "palette.xml")
    assert {node["id"]: {(port["direction"] + "_port", port["name"], port.get("default")) for port in node["ports"]}
            for node in rig.boot().first["nodes"]} == {
        action.get("ID"): {(port.tag, port.get("name"), port.get("default")) for port in action}
        for action in palette.iter("Action")}


def test_a_declared_action(rig: Rig) -> None:
    assert rig.boot(DECLARED).refusal("Lift") == "422 Lift needs the input height"
    rig.start("Lift", height=2, action_name="rear/lift")
    lift = rig.ros.actions["/rear/lift"]
    lift.end(GoalStatus.SUCCEEDED, height=math.nan)
    assert (lift.sent[0][1], rig.after(1)) == ({"target": {"z": 2}}, "SUCCEEDED")
    assert rig.actions["a"]["outputs"] == {"reached": None}


def test_the_shipped_declaration_of_execute_tree(rig: Rig) -> None:
    text = (PACKAGE / "config" / "bridge.yaml").read_text()
    rig.boot("leaves:\n" + text[text.index("#  ExecuteTree"):].replace("#", "")).start("ExecuteTree", target_tree="T")
    server = rig.ros.actions["/bt_execution"]
    server.end(GoalStatus.ABORTED, node_status={"status": 3}, return_message="no cup")
    assert server.sent[0][1] == {"target_tree": "T", "payload": ""}
    assert rig.after(1) == "FAILED /bt_execution aborted the goal: no cup"
    assert rig.actions["a"]["outputs"] == {"node_status": 3, "return_message": "no cup"}
    rig.start("ExecuteTree", "b", target_tree="T")
    server.end(GoalStatus.SUCCEEDED, node_status={"status": 2}, return_message="x" * 9000)
    assert rig.after(1, "b") == "FAILED it ended, but its outputs exceed 8192 bytes"


@pytest.mark.parametrize("answer, end", [
    ({"success": True, "message": ""}, "SUCCEEDED"),
    ({"success": False, "message": "jammed"}, "FAILED /reset reported a failure: jammed"),
    (None, "FAILED /reset did not answer within 5 s, so the outcome is unknown")])
def test_a_service_is_called_once_and_cannot_be_cancelled(rig: Rig, answer: Message | None, end: str) -> None:
    rig.boot(DECLARED).start("Reset")
    rig.bridge.cancel("a")
    assert rig.after(4) == "RUNNING"
    rig.ros.endpoints["/reset"].pending.value = answer
    assert (rig.after(1), rig.ros.endpoints["/reset"].sent) == (end, [{}])


def test_a_service_is_not_called_again_after_a_crash(rig: Rig) -> None:
    rig.boot(DECLARED).start("Reset")
    rig.crash()
    rig.connect()
    assert rig.after(1).startswith("FAILED the bridge restarted before /reset answered")
    assert len(rig.ros.endpoints["/reset"].sent) == 1


def test_a_message_is_published_once_somebody_listens(rig: Rig) -> None:
    beep = rig.boot(DECLARED).ros.endpoints["/beep"]
    beep.present = False
    assert rig.refusal("Beep") == "503 nobody subscribes to /beep as std_msgs/msg/Bool"
    beep.present = True
    rig.start("Beep")
    assert (rig.after(0), beep.sent) == ("SUCCEEDED", [{"data": True}])
