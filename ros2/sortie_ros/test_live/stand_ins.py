"""A robot made of numbers, on real ROS 2: all that bt_navigator and the bridge need around them.

It plans straight lines, drives along them, and serves Nav2's other actions in name only. It also brings
bt_navigator up, as a lifecycle manager would. Arguments: a namespace, and a file that gets a line for each event.
"""

import json
import math
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import rclpy
from action_msgs.msg import GoalStatusArray
from geometry_msgs.msg import TransformStamped
from lifecycle_msgs.msg import State, Transition
from lifecycle_msgs.srv import ChangeState, GetState
from nav2_msgs import action as actions
from nav_msgs.msg import Odometry
from rclpy.action import ActionServer, CancelResponse
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_action_status_default
from rclpy.task import Future
from rosidl_runtime_py.convert import message_to_ordereddict
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Bool
from std_srvs.srv import SetBool
from tf2_ros import TransformBroadcaster

STEP = 0.05
SPEED = 1.0
ACCELERATION = 2.0
IN_NAME_ONLY = {"FollowWaypoints": "follow_waypoints", "Spin": "spin", "BackUp": "backup", "Wait": "wait",
                "DockRobot": "dock_robot", "UndockRobot": "undock_robot"}


class StandIns:
    def __init__(self, namespace: str, events: str) -> None:
        self.node = node = rclpy.create_node(
            "stand_ins", namespace=namespace, cli_args=["--ros-args", "-r", "/tf:=tf"])
        self.events = open(events, "a", buffering=1)
        self.x = self.y = self.speed = self.heading = 0.0
        self.following: tuple[Any, Any] | None = None
        self.goals: set[bytes] = set()
        self.tf = TransformBroadcaster(node)
        self.odometry = node.create_publisher(Odometry, "odom", 1)
        self.battery = node.create_publisher(BatteryState, "battery_state", 1)
        door = node.create_publisher(Bool, "door", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
        door.publish(Bool(data=True))
        node.create_subscription(Bool, "beep", lambda message: self.note("beep", message.data), 10)
        node.create_service(SetBool, "lamp", self.lamp)
        for navigator in ("navigate_to_pose", "navigate_through_poses"):
            node.create_subscription(
                GoalStatusArray, f"{navigator}/_action/status", self.count_goals, qos_profile_action_status_default)
        self.serve("ComputePathToPose", "compute_path_to_pose", self.plan)
        self.serve("ComputePathThroughPoses", "compute_path_through_poses", self.plan)
        self.serve("FollowPath", "follow_path", self.follow)
        for type_name, name in IN_NAME_ONLY.items():
            if hasattr(actions, type_name):
                self.serve(type_name, name, self.pretend)
        node.create_timer(STEP, self.drive)
        self.get_state = node.create_client(GetState, "bt_navigator/get_state")
        self.change_state = node.create_client(ChangeState, "bt_navigator/change_state")

    def note(self, event: str, value: object) -> None:
        self.events.write(json.dumps([event, value]) + "\n")

    def serve(self, type_name: str, name: str, work: Callable[[str, Any, Any], Any]) -> None:
        action = getattr(actions, type_name)

        async def execute(goal: Any) -> Any:
            result = action.Result()
            if (ending := work(name, goal, result)) is not None:
                await ending
            return result

        ActionServer(self.node, action, name, execute, cancel_callback=lambda _: CancelResponse.ACCEPT)

    def count_goals(self, message: Any) -> None:
        for goal in {bytes(each.goal_info.goal_id.uuid) for each in message.status_list} - self.goals:
            self.goals.add(goal)
            self.note("goal", goal.hex())

    def lamp(self, request: Any, response: Any) -> Any:
        response.success, response.message = request.data, "the lamp stays on"
        return response

    def pretend(self, name: str, goal: Any, result: Any) -> None:
        self.note(name, message_to_ordereddict(goal.request))
        goal.succeed()

    def plan(self, name: str, goal: Any, result: Any) -> None:
        """There is no path to anywhere west of -100."""
        end = goal.request.goal if hasattr(goal.request, "goal") else goal.request.goals[-1]
        if end.pose.position.x < -100:
            goal.abort()
            return
        result.path.header = end.header
        result.path.poses = [type(end)(header=end.header), end]
        result.path.poses[0].pose.position.x, result.path.poses[0].pose.position.y = self.x, self.y
        goal.succeed()

    def follow(self, name: str, goal: Any, result: Any) -> Any:
        self.end_following("abort")
        self.following = goal, Future(executor=self.node.executor)
        return self.following[1]

    def end_following(self, how: str) -> None:
        if self.following:
            getattr(self.following[0], how)()
            self.following[1].set_result(None)
        self.following = None

    def drive(self) -> None:
        wanted = 0.0
        if self.following:
            end = self.following[0].request.path.poses[-1].pose.position
            if self.following[0].is_cancel_requested:
                self.end_following("canceled")
            elif math.hypot(end.x - self.x, end.y - self.y) < 0.2:
                self.end_following("succeed")
            else:
                wanted, self.heading = SPEED, math.atan2(end.y - self.y, end.x - self.x)
        before = self.speed
        self.speed = min(max(wanted, before - ACCELERATION * STEP), before + ACCELERATION * STEP)
        if (before > 0) != (self.speed > 0):
            self.note("moving", self.speed > 0)
        self.x += self.speed * STEP * math.cos(self.heading)
        self.y += self.speed * STEP * math.sin(self.heading)
        transform, odometry = TransformStamped(child_frame_id="base_link"), Odometry()
        transform.header.stamp, transform.header.frame_id = self.node.get_clock().now().to_msg(), "map"
        transform.transform.translation.x, transform.transform.translation.y = self.x, self.y
        odometry.header, odometry.twist.twist.linear.x = transform.header, self.speed
        self.tf.sendTransform(transform)
        self.odometry.publish(odometry)
        self.battery.publish(BatteryState(percentage=0.75))

    def manage_navigator(self) -> None:
        steps = {State.PRIMARY_STATE_UNCONFIGURED: Transition.TRANSITION_CONFIGURE,
                 State.PRIMARY_STATE_INACTIVE: Transition.TRANSITION_ACTIVATE}
        while True:
            state = self.get_state.call_async(GetState.Request())
            time.sleep(0.5)
            now = state.result().current_state.id if state.done() else None
            if now in steps:
                self.change_state.call_async(ChangeState.Request(transition=Transition(id=steps[now])))
            elif now == State.PRIMARY_STATE_ACTIVE:
                self.note("active", True)


if __name__ == "__main__":
    rclpy.init(args=[])
    stand_ins = StandIns(sys.argv[1], sys.argv[2])
    threading.Thread(target=stand_ins.manage_navigator, daemon=True).start()
    rclpy.spin(stand_ins.node)
