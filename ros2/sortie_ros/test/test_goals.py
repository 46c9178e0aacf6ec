"""A goal's life: sent once, and ended only when the robot stands still."""

import math

import pytest
from fake_ros import FakeCall
from rig import Rig

from sortie_ros.ros import GoalStatus

OTHER, INNER = b"o" * 16, b"i" * 16


def test_a_repeated_start_sends_no_second_goal(rig: Rig) -> None:
    rig.boot().navigate()
    rig.navigate()
    rig.navigator.end(GoalStatus.SUCCEEDED)
    assert rig.after(1) == "SUCCEEDED"
    rig.navigate()
    assert (rig.after(1), len(rig.navigator.sent)) == ("SUCCEEDED", 1)


@pytest.mark.parametrize("speed, turn", [(0.3, 0), (-0.3, 0), (0, -0.4), (math.nan, 0), (None, 0)])
def test_the_end_waits_for_odometry_to_show_a_standstill(rig: Rig, speed: float | None, turn: float) -> None:
    rig.boot().navigate()
    rig.speed, rig.turn = speed, turn
    rig.navigator.end(GoalStatus.SUCCEEDED)
    assert rig.after(60).startswith("RUNNING waiting for " + ("odometry on /odom" if speed is None else "the base"))
    rig.speed, rig.turn = 0, 0
    assert rig.after(0.25).startswith("RUNNING")
    assert rig.after(0.25) == "SUCCEEDED"


def test_a_leaf_that_does_not_move_runs_and_ends_beside_a_drive(rig: Rig) -> None:
    rig.boot().navigate()
    rig.speed = 0.5
    rig.start("Wait", "b")
    rig.ros.actions["/wait"].end(GoalStatus.SUCCEEDED)
    assert (rig.after(0.125, "b"), rig.after(0)) == ("SUCCEEDED", "RUNNING")


def test_a_cancel_is_repeated_and_then_reaches_for_the_controller(rig: Rig) -> None:
    rig.boot().navigate()
    controller = rig.ros.actions["/follow_path"]
    controller.accept(INNER)
    rig.navigator.obeys = False
    assert rig.bridge.cancel("a")
    assert (rig.after(0.75), controller.cancels) == ("RUNNING", [])
    assert (rig.after(10), controller.cancels) == ("RUNNING", [INNER])
    rig.navigator.obeys = True
    assert rig.after(1) == "CANCELED"


def test_a_goal_that_succeeds_despite_its_cancel_has_succeeded(rig: Rig) -> None:
    rig.boot().navigate()
    rig.bridge.cancel("a")
    rig.navigator.end(GoalStatus.SUCCEEDED)
    assert rig.after(1) == "SUCCEEDED"


def test_a_cancel_that_overtakes_the_goal_in_ros_is_sent_again(rig: Rig) -> None:
    rig.boot().navigator.hears = False
    rig.navigate()
    rig.bridge.cancel("a")
    assert rig.after(0.125) == "RUNNING"
    rig.navigator.accept(rig.navigator.sent[0][0])
    assert rig.after(0.5) == "CANCELED"


def test_a_cancel_by_someone_else_is_a_failure(rig: Rig) -> None:
    rig.boot().navigate()
    rig.navigator.end(GoalStatus.CANCELED)
    assert rig.after(1) == "FAILED someone else cancelled the goal on /navigate_to_pose"


def test_a_rejected_goal_fails(rig: Rig) -> None:
    rig.boot().navigator.accepts = False
    rig.navigate()
    assert rig.after(0).startswith("FAILED /navigate_to_pose rejected the goal")


def test_a_lost_goal_is_not_sent_again_and_is_cancelled_if_it_turns_up(rig: Rig) -> None:
    rig.boot().navigator.hears = False
    rig.navigate()
    assert rig.after(4) == "RUNNING"
    assert rig.after(2).startswith("FAILED /navigate_to_pose does not know the goal")
    [(goal, _)] = rig.navigator.sent
    rig.navigator.accept(goal)
    rig.run(0.25)
    assert rig.navigator.goals == {goal: GoalStatus.CANCELED}


def test_lost_answers_are_made_up_for(rig: Rig) -> None:
    rig.boot().navigator.answers = False
    rig.navigate()
    assert rig.after(30) == "RUNNING"
    assert len(rig.navigator.waiting) == 1
    rig.navigator.end(GoalStatus.SUCCEEDED)
    assert (rig.after(3), len(rig.navigator.sent)) == ("SUCCEEDED", 1)


@pytest.mark.parametrize("leaf, server, inputs, end", [
    ("Spin", "/spin", {}, "SUCCEEDED"),
    ("FollowWaypoints", "/follow_waypoints", {"goals": ["1;1"]}, "FAILED /follow_waypoints finished, but its result")])
def test_a_status_stands_in_for_an_expired_result_only_if_it_tells_all(
        rig: Rig, leaf: str, server: str, inputs: dict[str, object], end: str) -> None:
    action = rig.boot().ros.actions[server]
    action.answers = False
    rig.start(leaf, "a", **inputs)
    action.end(GoalStatus.SUCCEEDED)
    action.goals.clear()
    assert rig.after(3).startswith(end)


@pytest.mark.parametrize("restarts, cause", [(False, "is gone"), (True, "does not know the goal")])
def test_a_dead_navigator_s_controller_is_stopped(rig: Rig, restarts: bool, cause: str) -> None:
    rig.boot().navigate()
    controller = rig.ros.actions["/follow_path"]
    controller.accept(INNER)
    controller.obeys = False
    rig.navigator.start() if restarts else rig.navigator.kill()
    assert rig.after(8) == "RUNNING waiting for /follow_path to stop"
    controller.obeys = True
    assert rig.after(1).startswith(f"FAILED /navigate_to_pose {cause}")
    assert len(rig.navigator.sent) == 1


def test_a_dead_waypoint_follower_s_navigation_is_stopped(rig: Rig) -> None:
    rig.boot().start("FollowWaypoints", goals=["1;1"])
    rig.navigator.accept(INNER)
    rig.ros.actions["/follow_waypoints"].kill()
    assert rig.after(6).startswith("FAILED /follow_waypoints is gone")
    assert rig.navigator.cancels == [INNER]


def test_a_goal_from_rviz_that_takes_over_is_left_alone(rig: Rig) -> None:
    rig.boot().navigate()
    rig.speed = 0.5
    rig.navigator.accept(OTHER)
    rig.ros.actions["/follow_path"].accept(INNER)
    rig.navigator.end(GoalStatus.ABORTED)
    assert rig.after(5) == "RUNNING waiting for the base to stand still"
    rig.speed = 0
    assert rig.after(1).startswith("FAILED /navigate_to_pose aborted the goal")
    assert rig.navigator.cancels == rig.ros.actions["/follow_path"].cancels == []


@pytest.mark.parametrize("server", ["/navigate_to_pose", "/spin", "/follow_path"])
def test_a_start_waits_for_someone_else_s_goal(rig: Rig, server: str) -> None:
    rig.boot().ros.actions[server].accept(OTHER)
    assert rig.refusal("NavigateToPose", goal="4;2") == f"503 {server} is busy with another goal"
    rig.ros.actions[server].end(GoalStatus.SUCCEEDED, OTHER)
    rig.navigate()
    assert len(rig.navigator.sent) == 1


def test_two_leaves_never_move_the_base_at_once_or_share_a_server(rig: Rig) -> None:
    rig.boot().navigate()
    rig.start("Wait", "b")
    assert rig.refusal("Spin", "c") == "503 NavigateToPose is still running"
    assert rig.refusal("Wait", "d") == "503 Wait is still running"
    rig.run(20)
    assert rig.refusal("Spin", "c") == "409 NavigateToPose is still running"


def test_the_robot_stops_25_seconds_after_the_last_heartbeat(rig: Rig) -> None:
    rig.boot().navigate()
    rig.beating = False
    assert (rig.after(25), rig.navigator.cancels) == ("RUNNING", [])
    rig.connect()  # As a probe does, which is no heartbeat.
    assert rig.after(1) == "FAILED no heartbeat came from Sortie for 25 s"


def test_a_shutdown_stops_the_robot_and_starts_nothing(rig: Rig) -> None:
    rig.boot().navigate()
    assert not rig.bridge.close()
    assert rig.after(1) == "FAILED the bridge was shut down"
    assert rig.bridge.close()
    assert rig.refusal("Spin", "b") == "503 the bridge is shutting down"


def test_an_error_in_the_bridge_stops_the_goal(rig: Rig) -> None:
    rig.boot().navigate()
    rig.navigator.latest_feedback = {"distance_remaining": "far"}
    assert rig.after(1).startswith("FAILED the bridge failed")
    assert list(rig.navigator.goals.values()) == [GoalStatus.CANCELED]


def test_a_server_that_answers_nothing_is_named(rig: Rig, monkeypatch: pytest.MonkeyPatch) -> None:
    rig.boot().navigator.hears = False
    monkeypatch.setattr(rig.navigator, "result", lambda _: FakeCall())
    rig.navigate()
    assert rig.after(30) == "RUNNING waiting for /navigate_to_pose to answer"
    rig.navigator.accept(rig.navigator.sent[0][0])
    assert rig.after(1) == "RUNNING"
