"""The bridge on an installed ROS 2, with Nav2's bt_navigator and Sortie. See docs/ros2.md."""

import json
import signal
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest
from sortie_jar import PROJECT, check_robot
from world import TOKEN, Service, World, wait_for


@pytest.fixture(scope="module")
def service(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Service]:
    service = Service(tmp_path_factory.mktemp("sortie"))
    service.start()
    yield service
    service.kill()


@pytest.fixture
def world(tmp_path: Path, service: Service) -> Iterator[World]:
    with closing(World(tmp_path, service)) as world:
        world.start_robot()
        yield world


def drive(world: World, goal: str, **settings: object) -> str:
    """Returns the mission once the robot moves."""
    world.start_bridge(**settings)
    world.add_to_sortie()
    mission = world.submit(f'<NavigateToPose goal="{goal}"/>')
    wait_for(lambda: world.events("moving"))
    return mission


def test_check_robot_passes(world: World) -> None:
    world.start_bridge()
    wait_for(lambda: "ready for Sortie" in world.bridge.log.read_text())
    check_robot(world.url, TOKEN, "500;0")
    assert (len(world.events("goal")), world.events("moving")[-1]) == (2, False)


def test_a_mission_outlives_a_kill_of_sortie_and_of_the_bridge_with_one_goal(world: World) -> None:
    mission = drive(world, "60;0", stop_after=90)  # A busy computer may be slow to start Sortie.
    world.service.kill()
    world.service.start()
    wait_for(lambda: world.robot().get("telemetry", {}).get("speed"))
    world.bridge.kill()
    world.bridge.start()
    assert world.end_of(mission)["state"] == "SUCCEEDED"
    assert "picked up after a restart" in world.bridge.log.read_text()
    assert (len(world.events("goal")), world.events("moving")) == (1, [True, False])
    assert world.navigator.log.read_text().count("Begin navigating") == 1
    assert world.robot()["telemetry"]["pose"]["x"] == pytest.approx(60, abs=0.3)


def test_a_cancel_is_confirmed_by_standstill(world: World) -> None:
    mission = drive(world, "500;0")
    world.service.ask("POST", f"/missions/{mission}/cancel")
    assert world.end_of(mission)["state"] == "CANCELED"
    assert world.events("moving") == [True, False]


def test_the_robot_stops_when_sortie_is_gone(world: World) -> None:
    drive(world, "500;0", stop_after=3)
    world.service.kill()
    try:
        wait_for(lambda: "FAILED no heartbeat" in world.bridge.log.read_text())
        assert world.events("moving") == [True, False]
    finally:
        world.service.start()


def test_the_robot_stops_when_the_bridge_is_shut_down(world: World) -> None:
    drive(world, "500;0")
    assert world.bridge.kill(signal.SIGINT) == 0
    assert world.events("moving") == [True, False]


@pytest.mark.parametrize("restarts, cause", [(False, "is gone"), (True, "does not know the goal")])
def test_the_controller_is_stopped_when_the_navigator_dies(world: World, restarts: bool, cause: str) -> None:
    mission = drive(world, "500;0")
    world.navigator.kill()
    if restarts:
        world.navigator.start()
    end = world.end_of(mission)
    assert (end["state"], world.events("moving"), len(world.events("goal"))) == ("FAILED", [True, False], 1)
    assert cause in json.dumps(end)


def test_each_kind_of_leaf_and_telemetry(world: World) -> None:
    world.start_bridge()
    world.add_to_sortie()
    end = world.end_of(world.submit("""
        <DoorOpen/> <Lamp lit="true"/> <Inverter><Lamp lit="false"/></Inverter> <Beep loud="true"/>
        <Plan goal="3;4" poses="{poses}"/>
        <Inverter><NavigateToPose goal="-200;0" error_msg="{why}"/></Inverter>
        <NavigateThroughPoses goals="0;map;1;0;0;0;0;0;1;0;map;1;1;0;0;0;0;1"/>
        <FollowWaypoints goals='json:["1;2", "3;4"]'/>
        <Spin spin_dist="-0.5"/> <BackUp backup_dist="0.25"/> <Wait wait_duration="2.5"/>"""))
    assert end["state"] == "SUCCEEDED", end
    assert end["blackboard"]["poses"][1]["pose"]["position"] == {"x": 3, "y": 4, "z": 0}
    assert "aborted the goal" in end["blackboard"]["why"]
    assert world.events("beep") == [True]
    assert [pose["pose"]["position"]["y"] for pose in world.events("follow_waypoints")[0]["poses"]] == [2, 4]
    assert world.events("spin")[0]["target_yaw"] == -0.5
    assert world.events("backup")[0]["target"]["x"] == 0.25
    assert world.events("wait") == [{"time": {"sec": 2, "nanosec": 500_000_000}}]
    assert world.robot()["telemetry"]["battery"] == 75


def test_a_goal_in_the_robot_s_own_frame_is_reached(world: World) -> None:
    world.start_bridge()
    world.add_to_sortie()
    end = world.end_of(world.submit('<NavigateToPose goal="2;0"/> <NavigateToPose goal="0;base_link;3;0;0;0;0;0;1"/>'))
    assert end["state"] == "SUCCEEDED", end
    assert world.robot()["telemetry"]["pose"]["x"] == pytest.approx(5, abs=0.6)


def test_the_example_tree(world: World) -> None:
    world.start_bridge()
    world.add_to_sortie()
    assert world.end_of(world.submit((PROJECT / "trees" / "ros2" / "round.xml").read_text()))["state"] == "SUCCEEDED"
    assert len(world.events("goal")) == 4


@pytest.mark.parametrize("settings, message", [
    ({"namespace": "elsewhere"}, "Of its type there are: /{}/navigate_to_pose"),
    ({"nav2": {"servers": {"NavigateToPose": "compute_path_through_poses"}}}, "has the type nav2_msgs/action/Compute"),
    ({"base": {"odom": "odometry"}}, "Odometry topics: /{}/odom"),
    ({"base": {"frame": "world"}}, "Frames: base_link, map"),
    ({"base": {"tf": "transforms"}}, "no transforms arrive on /{}/transforms")])
def test_sortie_shows_a_mistake_as_link_error(world: World, settings: dict[str, object], message: str) -> None:
    world.start_bridge(**settings)
    world.add_to_sortie()
    wait_for(lambda: message.format(world.name) in world.robot().get("linkError", ""), 60)
