"""The robot as the YAML file describes it: its leaves, their servers and its base."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from . import nav2
from .base import Base
from .config import Config
from .errors import BadValue, SetupError
from .leaves import Command, Leaf
from .ros import Publisher, Ros, ServiceClient, resolve
from .servers import Server, absence


class Robot:
    def __init__(self, ros: Ros, config: Config, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.base = Base(ros, config.base, clock) if config.base else None
        self.servers: dict[str, Server] = {}
        self.services: dict[str, ServiceClient] = {}
        self.publishers: dict[str, Publisher] = {}
        self._ros = ros
        self._has_nav2 = config.nav2 is not None
        # Goal ids begin with this, so that the bridge knows its own goals even if it has lost its journal.
        self.goal_prefix = hashlib.sha256(f"sortie {ros.namespace}".encode()).digest()[:6]

        frame = config.base.frame if config.base else ""
        built_in = nav2.leaves(ros, config.nav2, frame) if config.nav2 else []
        declared = [Leaf(ros, leaf, frame) for leaf in config.leaves]
        for name in {leaf.config.id for leaf in built_in} & {leaf.id for leaf in config.leaves}:
            raise SetupError(f"leaves.{name}: Nav2 has a leaf of this name. To move that one, use nav2.servers")
        self.leaves = {leaf.config.id: leaf for leaf in built_in + declared}
        self._connect()

        inner = [resolve(ros, name) for name in config.nav2.inner] if config.nav2 else []
        navigators = [name for leaf in built_in if leaf.config.id in nav2.NAVIGATORS for name in leaf.targets]
        docking = [name for leaf in built_in if leaf.config.id in nav2.DOCKING for name in leaf.targets]
        moving = [name for leaf in self.leaves.values() if leaf.config.moves and leaf.config.kind == "action"
                  for name in leaf.targets]
        self._moving = [self.server(name) for name in dict.fromkeys(moving + navigators + inner)]
        for leaf in self.leaves.values():
            if leaf in declared:
                leaf.inner = [server.name for server in self._moving]
            elif leaf.config.id in nav2.DELEGATING:
                leaf.inner = inner + docking + navigators
            elif leaf.config.id in nav2.NAVIGATORS:
                leaf.inner = inner + docking

    def _connect(self) -> None:
        """Clients are made at the start, because a message that is sent before discovery is lost."""
        types: dict[tuple[str, str], str] = {}
        for leaf in self.leaves.values():
            kind, type_name = leaf.config.kind, leaf.config.type
            for name in leaf.targets:
                if (kind, name) in types:
                    if types[kind, name] != type_name:
                        raise SetupError(f"leaves.{leaf.config.id}.type: another leaf has {types[kind, name]} there")
                elif kind == "action":
                    self.servers[name] = Server(self._ros, name, type_name, self.clock)
                elif kind == "service":
                    self.services[name] = self._ros.service(name, type_name)
                else:
                    self.publishers[name] = self._ros.publisher(name, type_name)
                types[kind, name] = type_name

    def server(self, name: str) -> Server:
        if name not in self.servers:
            self.servers[name] = Server(self._ros, name, None, self.clock)
        return self.servers[name]

    def goal_id(self, boot_id: str, action_id: str) -> bytes:
        return self.goal_prefix + hashlib.sha256(f"{boot_id} {action_id}".encode()).digest()[:10]

    def problem(self) -> str | None:
        """Why the robot is not ready for work at all, which is usually a mistake in the YAML file."""
        servers = [server for server in self.servers.values() if server.type]
        if self._has_nav2:
            servers = [self.servers[name] for name in self.leaves["NavigateToPose"].targets]
        problem = servers[0].problem() if servers and all(server.problem() for server in servers) else None
        if self.base and not problem:
            problem = self.base.odometry_problem() or (self.base.pose_problem() if self._has_nav2 else None)
        return problem

    def obstacle(self, leaf: Leaf, command: Command) -> str | None:
        """Why the command cannot be sent now. Raises BadValue if waiting would not help."""
        config, name = leaf.config, command.target
        if config.kind == "publish":
            return None if self.publishers[name].ready() else f"nobody subscribes to {name} as {config.type}"
        if config.kind == "service" and not self.services[name].ready():
            return absence(self._ros, "service", name, config.type)
        involved = [self.servers[name]] if config.kind == "action" else []
        if involved and (problem := involved[0].problem()):
            return problem
        if self.base and config.moves:
            involved += self._moving
            problem = self.base.odometry_problem() or (self.base.pose_problem() if command.frames else None)
            if problem:
                return problem
            for problem in filter(None, map(self.base.frame_problem, command.frames)):
                raise BadValue(problem)
        for server in involved:
            if server.active():
                return f"{server.name} is busy with another goal"
            if not server.is_settled():
                return f"{server.name} has only just appeared"
        return None

    def in_fixed_frame(self, leaf: Leaf, command: Command) -> Command:
        """Only the goals of Nav2's leaves are known to be places. A pose for an arm, say, moves with the robot."""
        if self.base and leaf.config.moves and leaf.config.type in (known.type for known in nav2.LEAVES.values()):
            return replace(command, values=self.base.in_fixed_frame(command.values))
        return command

    def inner(self, leaf: Leaf | None, target: str) -> list[Server]:
        """The servers to which a moving action may pass goals. Of a leaf that is no longer known, that is any."""
        servers = [self.servers[name] for name in leaf.inner] if leaf else self._moving
        return [server for server in servers if server.name != target]

    def unrelated_mover(self, inner: list[Server], own: bytes) -> Server | None:
        """A server that moves the robot for a goal which is neither the action's own nor one that it may pass on."""
        others = (server for server in self._moving if server not in inner)
        return next((server for server in others if any(goal != own for goal in server.active())), None)
