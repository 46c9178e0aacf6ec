"""A stop reaches the goals that an action's server has passed on, and the end tells the truth about it."""

from typing import Any

import pytest
from rig import Rig

from sortie_ros.ros import GoalStatus

INNER = b"i" * 16
LEAVES = """
leaves:
  Tree: {action: tree, type: btcpp_ros2_interfaces/action/ExecuteTree}
  Lift: {action: lift, type: acme/action/Lift}
  GoHome: {service: go_home, type: std_srvs/srv/Trigger, moves: true}
"""
SILENCE = "FAILED no heartbeat came from Sortie for 1 s"


@pytest.mark.parametrize("crashes", [False, True])
@pytest.mark.parametrize("status", [GoalStatus.SUCCEEDED, GoalStatus.ABORTED])
def test_a_navigation_whose_controller_was_cancelled_ends_as_stopped(rig: Rig, crashes: bool, status: int) -> None:
    rig.boot().navigate()
    controller = rig.ros.actions["/follow_path"]
    controller.accept(INNER)
    rig.navigator.obeys = False
    rig.bridge.cancel("a")
    while not controller.cancels and rig.now < 10:
        rig.run(1 / 16)
    if crashes:
        rig.crash()
        rig.connect()
    rig.navigator.end(status)  # Nav2's tree nodes count a cancelled goal as a success.
    assert rig.after(3) == "CANCELED"


def test_a_late_success_stands_if_nothing_was_cut_short(rig: Rig) -> None:
    rig.boot().navigate()
    rig.navigator.obeys = False
    rig.bridge.cancel("a")
    rig.run(3)
    rig.navigator.end(GoalStatus.SUCCEEDED)
    assert rig.after(1) == "SUCCEEDED"


@pytest.mark.parametrize("dies", [False, True])
@pytest.mark.parametrize("leaf, inputs, own, inner", [
    *(("Tree", {}, "/tree", inner) for inner in ("/follow_waypoints", "/dock_robot", "/undock_robot", "/lift")),
    ("NavigateToPose", {"goal": "4;2"}, "/navigate_to_pose", "/dock_robot"),
    ("NavigateToPose", {"goal": "4;2"}, "/navigate_to_pose", "/undock_robot"),
    ("FollowWaypoints", {"goals": ["4;2"]}, "/follow_waypoints", "/dock_robot")])
def test_a_leaf_s_own_sub_goals_are_stopped(
        rig: Rig, leaf: str, inputs: dict[str, Any], own: str, inner: str, dies: bool) -> None:
    actions = rig.boot(LEAVES).ros.actions
    rig.start(leaf, **inputs)
    actions[inner].accept(INNER)
    actions["/follow_path"].accept(INNER)
    actions[own].obeys = False
    actions[own].kill() if dies else rig.bridge.cancel("a")
    rig.run(6)
    assert actions[inner].cancels == actions["/follow_path"].cancels == [INNER]


def test_the_sub_goals_of_a_leaf_that_was_removed_are_stopped(rig: Rig) -> None:
    rig.boot(LEAVES).start("Tree")
    rig.navigator.accept(INNER)
    rig.crash("")
    rig.run(2)
    assert rig.navigator.cancels == [INNER]


@pytest.mark.parametrize("crashes", [False, True])
def test_an_unexplained_goal_holds_the_end_once_the_server_has_died(rig: Rig, crashes: bool) -> None:
    rig.boot(LEAVES).navigate()
    lift = rig.ros.actions["/lift"]
    lift.accept(INNER)
    rig.navigator.kill()
    rig.run(6)
    if crashes:
        rig.crash()
        rig.connect()
    assert (rig.after(20), lift.cancels) == ("RUNNING waiting for /lift to stop", [])
    lift.end(GoalStatus.SUCCEEDED, INNER)
    assert rig.after(1).startswith("FAILED /navigate_to_pose is gone")


def test_lost_heartbeats_stop_what_a_service_has_set_moving(rig: Rig) -> None:
    rig.boot(LEAVES + "stop_after: 1s").start("GoHome")
    rig.navigator.accept(INNER)
    rig.beating = False
    assert (rig.after(2), rig.navigator.cancels) == ("RUNNING", [INNER])
    rig.ros.endpoints["/go_home"].pending.value = {"success": True, "message": ""}
    assert rig.after(1) == SILENCE


@pytest.mark.parametrize("appears", [False, True])
def test_an_end_from_the_journal_waits_for_discovery(rig: Rig, appears: bool) -> None:
    rig.boot().navigate()
    rig.speed = 0.2
    rig.navigator.end(GoalStatus.ABORTED)
    rig.run(0.25)
    controller = rig.ros.actions["/follow_path"]
    controller.accept(INNER)
    ids, controller.ids = controller.ids, frozenset()
    rig.crash()
    rig.connect()
    rig.speed = 0
    assert rig.after(5) == "RUNNING waiting for /follow_path to be discovered"
    if appears:
        controller.ids = ids
    assert rig.after(2 if appears else 6).startswith("FAILED /navigate_to_pose aborted")
    assert controller.cancels == [INNER] * appears


@pytest.mark.parametrize("part", ["transform", "servers"])
def test_errors_from_ros_do_not_keep_the_robot_from_stopping(
        rig: Rig, part: str, monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture) -> None:
    rig.boot("stop_after: 1s").navigate()
    monkeypatch.setattr(rig.ros if part == "transform" else rig.ros.actions["/wait"], part, lambda *_: 1 / 0)
    rig.beating = False
    assert rig.after(2) == SILENCE
    assert len([record for record in caplog.records if record.exc_info]) == 1
