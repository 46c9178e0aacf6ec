"""The rules of Sortie's robot protocol. One thread calls all of this, and time comes from a monotonic clock."""

import logging
import math
import sqlite3
from collections.abc import Callable
from dataclasses import asdict

from .config import Config
from .errors import BadValue, Refusal, SetupError, listing
from .guard import Guard
from .journal import Journal, Outcome, Record
from .leaves import Command, Leaf
from .reports import KEPT_ENDS, Reports, Stream
from .robot import Robot
from .ros import Message, Ros
from .runs import RUNS, Run
from .telemetry import Telemetry

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
MAX_RUNNING = 32
# How long a start is put off before it is refused. A server that was killed stays listed for 10 s or more.
PUT_OFF_SECONDS = 20.0
MAX_PUT_OFF = 256


class Bridge:
    def __init__(self, ros: Ros, config: Config, journal: Journal, clock: Callable[[], float]) -> None:
        self._robot = robot = Robot(ros, config, clock)
        self._telemetry = Telemetry(ros, config.telemetry, robot.base, clock)
        for name in robot.leaves.keys() & self._telemetry.conditions:
            raise SetupError(f"telemetry.{name}: an action has this name already")
        nodes = [leaf.describe() for leaf in robot.leaves.values()]
        nodes += [{"id": name, "kind": "condition"} for name in self._telemetry.conditions]
        self._reports = Reports(nodes, journal.boot_id)
        self._journal = journal
        self._clock = clock
        self._guard = Guard(clock)
        self._stop_after = config.stop_after
        self._heard_at = clock()
        self._polled_at = -math.inf
        self._put_off: dict[str, float] = {}
        self._closing = False
        self._runs: dict[str, Run] = {}
        for record in journal.ended(KEPT_ENDS):
            self._report_end(record)
        for record in journal.running():
            log.info("%s %s: picked up after a restart", record.leaf, record.id)
            self._follow(record, resumed=True)
        # Sortie is kept out until the robot has been ready once, unless it has an action to hear about.
        self._problem = None if self._runs else "the bridge is starting"
        self._check_at = clock()
        self._warn_at = clock() + 5

    def admit(self, epoch: int) -> None:
        """Comes before each heartbeat, start and cancel."""
        if epoch < self._journal.epoch:
            raise Refusal(409, f"epoch {epoch} is below {self._journal.epoch}: another Sortie has driven the robot. "
                               "If that one is gone for good, run the bridge once with --forget-epoch")
        if epoch > self._journal.epoch:
            self._reports.close_all()
            self._write(lambda: self._journal.set_epoch(epoch))

    def connect(self, epoch: int) -> Stream:
        if self._problem:
            # The epoch must not count. When Sortie adds a robot and is turned away, it tries again with each of its
            # higher epochs, which would lock out the one that is going to drive the robot.
            raise Refusal(503, self._problem)
        self.admit(epoch)
        return self._reports.open()

    def heartbeat(self) -> None:
        self._heard_at = self._clock()

    def start(self, action_id: str, leaf_id: str, inputs: Message, boot_id: str | None) -> None:
        if boot_id not in (None, self._journal.boot_id):
            raise Refusal(409, "the start is for another boot: the bridge has lost its journal since")
        if action_id in self._runs:
            return
        if known := self._find(action_id):
            known.outcome = known.outcome or Outcome("CANCELED")  # Without one, its cancel has overtaken it.
            self._save(known)
            self._report_end(known)
            return
        leaf, command = self._prepare(action_id, leaf_id, inputs)
        record = Record(action_id, leaf_id, leaf.config.kind, command.target, leaf.config.moves, running=True)
        self._save_or_refuse(record)
        log.info("%s %s: sending it to %s", leaf_id, action_id, command.target)
        self.heartbeat()
        run = self._follow(record, resumed=False)
        self._advance(run, lambda: run.send(command.values))

    def cancel(self, action_id: str) -> bool:
        """Returns whether the action is known, and so whether its end will be reported."""
        if run := self._runs.get(action_id):
            self._stop(run, Outcome("CANCELED"))
            return True
        known = self._find(action_id)
        if known is None:
            self._save_or_refuse(Record(action_id, stop=Outcome("CANCELED")))
        if known and known.outcome:
            self._report_end(known)
        return bool(known and known.outcome)

    def close(self) -> bool:
        """Stops all actions, since nothing would watch over them. Returns whether they have ended."""
        self._closing = True
        for run in self._runs.values():
            self._stop(run, Outcome("FAILED", "the bridge was shut down"))
        return not self._runs

    def tick(self) -> None:
        now = self._clock()
        polls = now - self._polled_at >= POLL_SECONDS
        if polls:
            self._polled_at = now
            self._poll(now)
        for run in list(self._runs.values()):
            if now - self._heard_at > self._stop_after:
                self._stop(run, Outcome("FAILED", f"no heartbeat came from Sortie for {self._stop_after:g} s"))
            self._advance(run, run.step)
            if polls and run.record.running:
                self._report_progress(run)
        self._reports.flush(now)

    def _poll(self, now: float) -> None:
        wanted = {run.goal for run in self._runs.values()}
        for server in self._robot.servers.values():
            with self._guard(f"watching {server.name}"):
                server.poll()
                for goal in server.active():
                    if goal.startswith(self._robot.goal_prefix) and goal not in wanted:
                        server.cancel(goal)  # It was given up for lost, or the journal was.
        with self._guard("reading telemetry"):
            self._reports.telemetry(self._telemetry.read())
        with self._guard("checking the robot"):
            self._check(now)

    def _check(self, now: float) -> None:
        if self._problem and now >= self._check_at:
            self._problem, self._check_at = self._robot.problem(), now + 0.5
            if self._problem is None:
                log.info("ready for Sortie")
            elif now >= self._warn_at:
                self._warn_at = now + 30
                log.warning("not ready: %s", self._problem)

    def _prepare(self, action_id: str, leaf_id: str, inputs: Message) -> tuple[Leaf, Command]:
        leaf = self._robot.leaves.get(leaf_id)
        if leaf is None:
            raise Refusal(422, f"no leaf {leaf_id!r:.60}. There are: {listing(self._robot.leaves, leaf_id[:60])}")
        try:
            command = leaf.command(inputs)
            obstacle = self._conflict(leaf, command) or self._robot.obstacle(leaf, command)
            if obstacle is None:
                return leaf, self._robot.in_fixed_frame(leaf, command)
        except BadValue as error:
            raise Refusal(422, str(error)) from error
        if action_id not in self._put_off:
            log.warning("%s %s: put off, because %s", leaf_id, action_id, obstacle)
            if len(self._put_off) >= MAX_PUT_OFF:
                del self._put_off[next(iter(self._put_off))]
        waited = self._clock() - self._put_off.setdefault(action_id, self._clock())
        raise Refusal(503 if waited < PUT_OFF_SECONDS else 409, obstacle)

    def _conflict(self, leaf: Leaf, command: Command) -> str | None:
        if self._closing:
            return "the bridge is shutting down"
        for other in (run.record for run in self._runs.values()):
            # A second goal would abort the first on Nav2's servers, and block BehaviorTree.ROS2's.
            if (other.moves and leaf.config.moves) or (other.kind == "action" and other.target == command.target):
                return f"{other.leaf} is still running"
        return f"{MAX_RUNNING} actions are running" if len(self._runs) >= MAX_RUNNING else None

    def _follow(self, record: Record, resumed: bool) -> Run:
        leaf = self._robot.leaves.get(record.leaf)
        if leaf and (leaf.config.kind != record.kind or record.target not in leaf.targets):
            leaf = None
        goal = self._robot.goal_id(self._journal.boot_id, record.id)
        run = self._runs[record.id] = RUNS[record.kind](self._robot, record, leaf, goal, resumed)
        self._report_progress(run)
        return run

    def _advance(self, run: Run, step: Callable[[], None]) -> None:
        record, outcome, cut_short = run.record, run.record.outcome, run.record.cut_short
        try:
            step()
        except Exception as error:  # The bridge must live on to stop the robot.
            if record.outcome is None:
                log.exception("%s %s: failed in the bridge", record.leaf, record.id)
                run.fail(f"the bridge failed, so the outcome is unknown: {error!r}")
            else:
                run.note = f"the bridge fails to confirm the stop: {error!r:.200}"
        if record.outcome is not outcome or record.cut_short != cut_short or not record.running:
            self._save(record)
        if record.outcome and not record.running:
            log.info("%s %s: %s %s", record.leaf, record.id, record.outcome.state, record.outcome.message)
            del self._runs[record.id]
            self._report_end(record)

    def _stop(self, run: Run, outcome: Outcome) -> None:
        if run.record.stop is None:
            log.info("%s %s: stopping. %s", run.record.leaf, run.record.id, outcome.message or "Sortie cancelled it")
            run.record.stop = outcome
            self._save(run.record)

    def _report_progress(self, run: Run) -> None:
        progress = {} if run.progress is None else {"progress": run.progress}
        self._reports.action({"id": run.record.id, "state": "RUNNING", "message": run.note, **progress})

    def _report_end(self, record: Record) -> None:
        assert record.outcome
        self._reports.action({"id": record.id, **asdict(record.outcome)})

    def _find(self, action_id: str) -> Record | None:
        """An action that is not running. The journal still has it as running if its end could not be written."""
        record = self._journal.find(action_id)
        if record and record.running:
            record.running = False
            record.outcome = self._reports.end_of(action_id) or Outcome("FAILED", "its outcome is unknown")
        return record

    def _save(self, record: Record) -> bool:
        return self._write(lambda: self._journal.save(record))

    def _save_or_refuse(self, record: Record) -> None:
        if not self._save(record):
            raise Refusal(503, "the bridge cannot write its journal")

    @staticmethod
    def _write(write: Callable[[], None]) -> bool:
        """A full disk prevents starts, but must not prevent a stop."""
        try:
            write()
            return True
        except sqlite3.Error as error:
            log.error("the journal cannot be written: %s", error)
            return False
