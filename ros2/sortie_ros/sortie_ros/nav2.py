"""Nav2's fleet actions, with the ports and defaults of its own behavior tree nodes."""

from dataclasses import replace

from .config import LeafConfig, Nav2Config
from .errors import BadValue, SetupError, listing
from .leaves import Command, Leaf
from .messages import boolean
from .ros import Message, Ros

NO_CHECKS = "disable_collision_checks"


def _declare(leaf: str, server: str, inputs: str, **defaults: object) -> LeafConfig:
    """Inputs are written `port=field`, or only once if the two have one name."""
    ports = {each.split("=")[0]: each.split("=")[-1] for each in inputs.split()}
    return LeafConfig(leaf, "action", [server], f"nav2_msgs/action/{leaf}", leaf != "Wait", ports, defaults)


LEAVES = {config.id: config for config in (
    _declare("NavigateToPose", "navigate_to_pose", "goal=pose behavior_tree"),
    _declare("NavigateThroughPoses", "navigate_through_poses", "goals=poses behavior_tree"),
    _declare("FollowWaypoints", "follow_waypoints", "goals=poses"),
    _declare("DockRobot", "dock_robot",
             "use_dock_id dock_id dock_pose dock_type max_staging_time navigate_to_staging_pose",
             use_dock_id=True, max_staging_time=1000.0, navigate_to_staging_pose=True),
    _declare("UndockRobot", "undock_robot", "dock_type max_undocking_time", max_undocking_time=30.0),
    _declare("Spin", "spin", "spin_dist=target_yaw time_allowance", spin_dist=1.57, time_allowance=10.0),
    _declare("BackUp", "backup", "backup_dist=target.x backup_speed=speed time_allowance",
             backup_dist=0.15, backup_speed=0.025, time_allowance=10.0),
    _declare("Wait", "wait", "wait_duration=time", wait_duration=1.0),
)}
NAVIGATORS = ("NavigateToPose", "NavigateThroughPoses")
# A navigator's tree may call these.
DOCKING = ("DockRobot", "UndockRobot")
# Their servers send navigation goals of their own.
DELEGATING = ("FollowWaypoints", "DockRobot")


class Nav2Leaf(Leaf):
    """What differs between Nav2's releases is read from the installed types."""

    def __init__(self, ros: Ros, config: LeafConfig, frame: str) -> None:
        if NO_CHECKS in (ros.fields(config.type, "Goal") or {}):
            config = replace(config, inputs={**config.inputs, NO_CHECKS: NO_CHECKS})
        result = ros.fields(config.type, "Result") or {}
        outputs = {name: name for name in ("success", "num_retries") if name in result}
        super().__init__(ros, replace(config, outputs=outputs, success=outputs.get("success", "")), frame)
        self.name_port = "server_name"
        self.optional = {"behavior_tree", "dock_id", "dock_pose", "dock_type", NO_CHECKS}
        # Nav2's trees set these. They mean nothing outside its own process.
        self.extra_ports = {"server_timeout": "", **({"is_recovery": "bool"} if config.id == "Spin" else {})}
        if config.id in ("Spin", "BackUp"):
            self.extra_ports[NO_CHECKS] = "bool"
        # A navigator passes on the codes of the servers that it uses.
        sources = ("FollowPath", "ComputePathToPose", "ComputePathThroughPoses", *LEAVES)
        self._codes = {code: name for source in sources
                       for name, code in ros.constants(f"nav2_msgs/action/{source}", "Result").items()}

    def command(self, inputs: Message) -> Command:
        command = super().command(inputs)
        if NO_CHECKS not in self.config.inputs and boolean(inputs.get(NO_CHECKS) or False):
            raise BadValue(f"{NO_CHECKS}: this release of Nav2 cannot do that")
        if self.config.id == "DockRobot":
            by_id = command.values["use_dock_id"]
            if ("dock_id" if by_id else "dock_pose") not in command.values:
                raise BadValue('DockRobot needs a dock_id, or else a dock_pose and use_dock_id="false"')
        return command

    def output_ports(self) -> dict[str, str]:
        return {**super().output_ports(), "error_code_id": "int", "error_msg": "string"}

    def outputs(self, answer: Message | None, failure: str) -> Message:
        code = (answer or {}).get("error_code", 0)
        return {**super().outputs(answer, failure), "error_code_id": code, "error_msg": failure}

    def needs_answer(self) -> bool:
        return super().needs_answer() or "missed_waypoints" in self.answer_fields

    def has_failed(self, answer: Message) -> bool:
        return super().has_failed(answer) or bool(answer.get("missed_waypoints"))

    def explain(self, answer: Message) -> str:
        parts = [answer.get("error_msg", "")]
        if code := answer.get("error_code"):
            parts.append(f"error {code} {self._codes.get(code, '')}".strip())
        if missed := answer.get("missed_waypoints"):
            indexes = (each if isinstance(each, int) else each.get("index", each.get("waypoint_index"))
                       for each in missed)
            parts.append(f"missed waypoints {', '.join(map(str, indexes))}, counted from 0")
        return "; ".join(filter(None, parts))

    def remaining(self, values: Message, feedback: Message) -> tuple[float, float] | None:
        if "distance_remaining" in feedback:
            # It is zero until there is a path.
            return (feedback["distance_remaining"], 0) if feedback["distance_remaining"] > 0 else None
        if "time_left" in feedback:
            return feedback["time_left"]["sec"] + feedback["time_left"]["nanosec"] / 1e9, 0
        if not values:
            return None  # The goal was sent before a restart of the bridge.
        if "current_waypoint" in feedback:
            goals = values["poses"]
            total, done = len(goals["goals"] if isinstance(goals, dict) else goals), feedback["current_waypoint"]
        elif "angular_distance_traveled" in feedback:
            total, done = values["target_yaw"], feedback["angular_distance_traveled"]
        elif "distance_traveled" in feedback:
            total, done = values["target"]["x"], feedback["distance_traveled"]
        else:
            return None
        return abs(total) - abs(done), abs(total)


def leaves(ros: Ros, config: Nav2Config, frame: str) -> list[Leaf]:
    """Those whose types are installed: Humble has no docking."""
    for name in config.servers.keys() - LEAVES.keys():
        raise SetupError(f"nav2.servers.{name}: no such leaf. There are: {listing(LEAVES, name)}")
    found: list[Leaf] = [Nav2Leaf(ros, replace(leaf, names=config.servers.get(leaf.id, leaf.names)), frame)
                         for leaf in LEAVES.values() if ros.fields(leaf.type, "Goal") is not None]
    if not found:
        raise SetupError("nav2: the package nav2_msgs is not installed. Install it, or set nav2: false")
    return found
