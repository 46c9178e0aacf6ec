"""One accepted action, from the single time that it is sent until the robot has stopped."""

import math

from .journal import Outcome, Record
from .leaves import Leaf
from .messages import fits
from .robot import Robot
from .ros import Call, GoalStatus, Message
from .servers import Server

ANSWER_SECONDS = 5.0
GONE_SECONDS = 5.0
DISCOVERY_SECONDS = 10.0
ASK_EVERY = 2.0
CANCEL_SECONDS = 1.0
MAX_OUTPUT_BYTES = 8192
MAX_MESSAGE = 500
TERMINAL = (GoalStatus.SUCCEEDED, GoalStatus.CANCELED, GoalStatus.ABORTED)


class Run:
    """An action is sent by `send`, which is never called for one that comes from the journal."""

    def __init__(self, robot: Robot, record: Record, leaf: Leaf | None, goal: bytes, resumed: bool) -> None:
        """There is no leaf if it was taken out of the YAML file while the action ran."""
        self.record = record
        self.goal = goal
        self.progress: float | None = None
        self.note = ""
        self._robot = robot
        self._leaf = leaf
        self._began_at = self._decided_at = robot.clock()
        self._call: Call | None = None
        self._inner = robot.inner(leaf, record.target) if record.moves else []
        # After a restart, a server that is missing may be one that DDS has yet to discover.
        self._expected_until = self._began_at + DISCOVERY_SECONDS if resumed else -math.inf

    def send(self, values: Message) -> None:
        raise NotImplementedError

    def _follow(self) -> None:
        raise NotImplementedError

    def _leftovers(self) -> list[Server]:
        """The inner servers, as long as their goals count as this action's.

        A controller drives on if its navigator dies. But when someone else has sent a goal, they are that one's.
        """
        return [] if not self._inner or self._robot.unrelated_mover(self._inner, self.goal) else self._inner

    def _cancel_leftovers(self) -> None:
        for server in self._leftovers():
            for goal in server.active():
                server.cancel(goal)

    def _cut_short(self) -> None:
        """Cancels the inner goals directly. The action's own server may then report a success, as Nav2's trees do."""
        if self.record.cut_short:
            self._cancel_leftovers()
        elif any(server.active() for server in self._leftovers()):
            self.record.cut_short = True  # The cancels follow in the next step, when the journal has this.

    def _still_busy(self) -> str | None:
        """Stops what is left of the action, and says what has yet to happen."""
        if not self.record.moves:
            return None
        self._cancel_leftovers()
        for server in self._leftovers():
            if server.active() or not server.is_settled():
                return f"{server.name} to stop"
        if self.record.lost and (other := self._robot.unrelated_mover(self._inner, self.goal)):
            return f"{other.name} to stop"
        if self._robot.clock() < self._expected_until:
            return next((f"{server.name} to be discovered" for server in self._involved()
                         if not server.is_discovered()), None)
        return None

    def _involved(self) -> list[Server]:
        return self._inner

    def step(self) -> None:
        if self.record.outcome is None:
            self._follow()
        if self.record.outcome is None or not self.record.running:
            return
        now, base = self._robot.clock(), self._robot.base
        if busy := self._still_busy():
            self._decided_at = now
            self.note = f"waiting for {busy}"
        elif self.record.moves and base and not base.has_stood_since(self._decided_at):
            if now - self._decided_at > 1:
                self.note = f"waiting for {base.waiting_for()}"
        else:
            self.record.running = False

    def fail(self, cause: str) -> None:
        self.record.lost = True
        self._decide("FAILED", cause, None)

    def _decide(self, state: str, message: str, answer: Message | None) -> None:
        self._drop_call()
        message = message[:MAX_MESSAGE]
        outputs = self._leaf.outputs(answer, message if state == "FAILED" else "") if self._leaf else {}
        if not fits(outputs, MAX_OUTPUT_BYTES):
            state, message, outputs = "FAILED", f"it ended, but its outputs exceed {MAX_OUTPUT_BYTES} bytes", {}
        self.record.outcome = Outcome(state, message, outputs)
        self._decided_at = self._robot.clock()

    def _conclude(self, answer: Message | None) -> None:
        """ROS counts the action as a success."""
        if self.record.cut_short and (stop := self.record.stop):
            self._decide(stop.state, stop.message, answer)
        elif answer and self._leaf and self._leaf.has_failed(answer):
            self._decide("FAILED", self._because("reported a failure", answer), answer)
        elif answer is None and self._leaf and self._leaf.needs_answer():
            self.fail(f"{self.record.target} finished, but its result has expired, so the outcome is unknown")
        else:
            self._decide("SUCCEEDED", "", answer)

    def _because(self, event: str, answer: Message | None) -> str:
        cause = self._leaf.explain(answer) if self._leaf and answer else ""
        return f"{self.record.target} {event}" + (f": {cause}" if cause else ". Its log may say why")

    def _drop_call(self) -> None:
        if self._call:
            self._call.drop()
        self._call = None


class PublishRun(Run):
    def send(self, values: Message) -> None:
        self._robot.publishers[self.record.target].publish(values)
        self._conclude({})

    def _follow(self) -> None:
        self.fail("the bridge restarted, so it is unknown whether the message was published")


class ServiceRun(Run):
    """A service cannot be cancelled, so a stop cancels the goals that it may have sent, and waits for the answer."""

    def send(self, values: Message) -> None:
        self._call = self._robot.services[self.record.target].call(values)

    def _follow(self) -> None:
        if self._call is None or self._leaf is None:
            self.fail(f"the bridge restarted before {self.record.target} answered, so the outcome is unknown")
        elif (answer := self._call.answer()) is not None:
            self._conclude(answer)
        elif self._robot.clock() - self._began_at >= (timeout := self._leaf.config.timeout):
            self.fail(f"{self.record.target} did not answer within {timeout:g} s, so the outcome is unknown")
        elif self.record.stop:
            self._cut_short()


class GoalRun(Run):
    """A server cannot be left to drop a repeated goal: the same id sent twice makes bt_navigator abort."""

    def __init__(self, robot: Robot, record: Record, leaf: Leaf | None, goal: bytes, resumed: bool) -> None:
        super().__init__(robot, record, leaf, goal, resumed)
        self._server = robot.server(record.target)
        self._values: Message = {}
        self._awaits_acceptance = False
        self._ask_at = -math.inf
        self._stopping_since = math.inf
        self._last_status: int = GoalStatus.UNKNOWN
        self._total = 0.0

    def send(self, values: Message) -> None:
        self._values = values
        self._call = self._server.client.send(self.goal, values)
        self._awaits_acceptance = True

    def _follow(self) -> None:
        now, server = self._robot.clock(), self._server
        self._last_status = server.client.statuses().get(self.goal, self._last_status)
        if self._leaf is None:
            self.fail(f"the bridge restarted without the leaf {self.record.leaf} on {server.name}")
            return
        if self.record.stop:
            self._stopping_since = min(self._stopping_since, now)
            server.cancel(self.goal)
            if now - self._stopping_since >= CANCEL_SECONDS:
                self._cut_short()
        if self._awaits_acceptance:
            self._await_acceptance(now)
        if not self._awaits_acceptance and self.record.outcome is None:
            self._await_result(now)
            self._measure(self._leaf)
        # A server that hangs stays listed, and may yet take the goal.
        unanswered = self.record.outcome is None and self._last_status == GoalStatus.UNKNOWN
        overdue = unanswered and now - self._began_at >= ANSWER_SECONDS
        self.note = f"waiting for {server.name} to answer" if overdue else ""
        if self.record.outcome is None and now > max(server.seen_at + GONE_SECONDS, self._expected_until):
            self.fail(f"{server.name} is gone, so the outcome is unknown")

    def _await_acceptance(self, now: float) -> None:
        answer = self._call.answer() if self._call else None
        if answer and not answer["accepted"]:
            self.fail(f"{self._server.name} rejected the goal. Nav2's servers do so until they are active")
            self.record.running = False
        elif answer or self._last_status != GoalStatus.UNKNOWN or now - self._began_at >= ANSWER_SECONDS:
            self._awaits_acceptance = False
            self._drop_call()
            if self.record.stop:
                self._server.cancel(self.goal, at_once=True)  # The earlier one may have overtaken the goal.

    def _await_result(self, now: float) -> None:
        if self._call and (answer := self._call.answer()):
            if answer["status"] in TERMINAL:
                self._end(answer["status"], answer["result"])
            else:
                self._end(self._last_status, None)
        elif self._call and self.goal in self._server.active():
            self._ask_at = now + ASK_EVERY
        elif now >= self._ask_at and self._server.is_ready():
            # The first request goes out early, because a result can expire as soon as its goal ends. It is repeated
            # if the goal is no longer listed: the answer was lost, or the server has restarted.
            self._drop_call()
            self._call, self._ask_at = self._server.client.result(self.goal), now + ASK_EVERY

    def _end(self, status: int, result: Message | None) -> None:
        stop = self.record.stop
        if status == GoalStatus.SUCCEEDED:
            self._conclude(result)
        elif stop and (status == GoalStatus.CANCELED or (status == GoalStatus.ABORTED and self.record.cut_short)):
            self._decide(stop.state, stop.message, result)
        elif status == GoalStatus.CANCELED:
            self._decide("FAILED", f"someone else cancelled the goal on {self._server.name}", result)
        elif status == GoalStatus.ABORTED:
            self._decide("FAILED", self._because("aborted the goal", result), result)
        else:
            self.fail(f"{self._server.name} does not know the goal, so the outcome is unknown. It may have restarted")

    def _measure(self, leaf: Leaf) -> None:
        feedback = self._server.client.feedback(self.goal)
        left, total = (feedback and leaf.remaining(self._values, feedback)) or (math.nan, 0)
        if math.isfinite(left):
            self._total = total or max(self._total, left)
            self.progress = round(min(1, max(0, 1 - left / self._total)), 2) if self._total > 0 else None

    def _still_busy(self) -> str | None:
        if active := self.goal in self._server.active():
            self._server.cancel(self.goal)
        inner = super()._still_busy()
        return f"{self._server.name} to stop" if active or not self._server.is_settled() else inner

    def _involved(self) -> list[Server]:
        return [self._server, *self._inner]


RUNS: dict[str, type[Run]] = {"action": GoalRun, "service": ServiceRun, "publish": PublishRun}
