"""What the journal carries over a crash of the bridge, and what Sortie hears when it connects again."""

import random
import sqlite3
from pathlib import Path

import pytest
from rig import Rig

from sortie_ros import journal
from sortie_ros.errors import Refusal, SetupError
from sortie_ros.ros import GoalStatus


def test_a_running_goal_is_picked_up_again(rig: Rig) -> None:
    rig.boot().navigate()
    boot_id = rig.first["bootId"]
    rig.crash()
    rig.connect()
    assert (rig.first["bootId"], rig.first["actions"][0]["state"]) == (boot_id, "RUNNING")
    rig.navigate()
    assert rig.after(30) == "RUNNING"
    rig.navigator.end(GoalStatus.SUCCEEDED)
    assert (rig.after(1), len(rig.navigator.sent)) == ("SUCCEEDED", 1)


def test_a_cancel_outlasts_a_crash(rig: Rig) -> None:
    rig.boot().navigate()
    rig.bridge.cancel("a")
    rig.crash()
    rig.connect()
    assert rig.after(2) == "CANCELED"


def test_a_result_outlasts_a_crash_while_the_robot_brakes(rig: Rig) -> None:
    rig.boot().navigate()
    rig.speed = 0.2
    rig.navigator.end(GoalStatus.SUCCEEDED)
    rig.run(0.25)
    rig.navigator.start()
    rig.crash()
    rig.connect()
    assert rig.after(3).startswith("RUNNING")
    rig.speed = 0
    assert rig.after(1) == "SUCCEEDED"


def test_a_reboot_of_the_robot_sends_nothing_again(rig: Rig) -> None:
    rig.boot().navigate()
    rig.navigator.start()
    rig.crash()
    rig.connect()
    rig.navigate()
    assert rig.after(3).startswith("FAILED /navigate_to_pose does not know the goal")
    assert len(rig.navigator.sent) == 1


def test_a_start_after_its_own_cancel_is_reported_canceled(rig: Rig) -> None:
    assert not rig.boot().bridge.cancel("a")
    assert not rig.bridge.cancel("a")
    rig.crash()
    rig.run(2)
    rig.connect()
    assert rig.first["actions"] == []
    rig.navigate()
    assert (rig.after(0), rig.navigator.sent) == ("CANCELED", [])


def test_a_lost_journal_means_a_new_boot_and_stops_the_old_goal(rig: Rig) -> None:
    rig.boot().navigate()
    rig.crash(lose_journal=True)
    rig.run(2)
    assert list(rig.navigator.goals.values()) == [GoalStatus.CANCELED]
    with pytest.raises(Refusal, match="another boot"):
        rig.bridge.start("a", "NavigateToPose", {"goal": "4;2"}, rig.first["bootId"])


def test_the_goal_of_a_leaf_that_was_removed_is_stopped(rig: Rig) -> None:
    rig.boot("leaves: {Lift: {action: lift, type: acme/action/Lift}}").start("Lift")
    rig.crash("")
    rig.connect()
    assert rig.after(2) == "FAILED the bridge restarted without the leaf Lift on /lift"
    assert list(rig.ros.actions["/lift"].goals.values()) == [GoalStatus.CANCELED]


def test_a_lower_epoch_is_refused_also_after_a_crash(rig: Rig) -> None:
    rig.boot().bridge.admit(7)
    assert rig.stream and rig.stream.closed
    rig.crash()
    with pytest.raises(Refusal, match="epoch 6 is below 7"):
        rig.bridge.admit(6)
    rig.bridge.admit(7)


def test_a_probe_that_is_turned_away_locks_nobody_out(rig: Rig) -> None:
    rig.build()
    for epoch in (5, 6, 7):
        with pytest.raises(Refusal, match="starting"):
            rig.bridge.connect(epoch)
    rig.navigator.start()
    rig.run(2)
    assert not rig.bridge.connect(5).closed
    with pytest.raises(Refusal, match="epoch 4 is below 5"):
        rig.bridge.connect(4)


def test_an_end_too_old_for_the_first_report_is_still_not_run_again(rig: Rig) -> None:
    rig.boot("leaves: {Beep: {publish: beep, type: std_msgs/msg/Bool}}")
    for number in range(300):
        rig.start("Beep", str(number))
    rig.crash()
    rig.run(2)
    rig.connect()
    assert list(rig.actions) == [str(number) for number in range(44, 300)]
    rig.start("Beep", "0")
    assert (rig.after(0, "0"), len(rig.ros.endpoints["/beep"].sent)) == ("SUCCEEDED", 300)


def test_the_journal_is_bounded_but_keeps_what_runs(rig: Rig, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(journal, "KEPT_IDS", 5)
    rig.boot().navigate()
    for number in range(9):
        rig.bridge.cancel(str(number))
    assert [name for name in "a012345678" if rig.journal.find(name)] == list("a45678")


def test_a_full_disk_prevents_a_start_but_no_stop(rig: Rig, monkeypatch: pytest.MonkeyPatch) -> None:
    def fail(record: journal.Record) -> None:
        raise sqlite3.OperationalError("database or disk is full")

    rig.boot().navigate()
    monkeypatch.setattr(rig.journal, "save", fail)
    assert rig.refusal("Wait", "b") == "503 the bridge cannot write its journal"
    rig.bridge.cancel("a")
    assert rig.after(1) == "CANCELED"
    rig.navigate()
    assert (rig.after(1), len(rig.navigator.sent), rig.ros.actions["/wait"].sent) == ("CANCELED", 1, [])


def test_a_journal_serves_one_bridge_and_a_broken_one_none(rig: Rig, tmp_path: Path) -> None:
    with pytest.raises(SetupError, match="another bridge is using"):
        journal.Journal(rig.folder)
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "journal.db").write_text("not a database " * 100)
    with pytest.raises(SetupError, match="journal.db cannot be used"):
        journal.Journal(tmp_path / "broken")


@pytest.mark.parametrize("seed", range(20))
def test_any_order_of_faults_keeps_the_rules(rig: Rig, seed: int) -> None:
    chance, server = random.Random(seed), rig.boot().navigator
    ends: dict[str, str] = {}
    for _ in range(150):
        action = str(max(0, len(ends) + chance.randint(-1, 1)))
        event = chance.choice(["start"] * 4 + ["end"] * 3 + ["cancel", "crash", "restart", "kill", "lose", "silence"])
        active = [goal for goal, status in server.goals.items() if status == GoalStatus.EXECUTING]
        assert len(active) <= 1
        try:
            if event == "start":
                rig.navigate(action)
            elif event == "cancel":
                rig.bridge.cancel(action)
            elif event == "end" and active:
                server.end(chance.choice([GoalStatus.SUCCEEDED, GoalStatus.ABORTED]), active[0])
            elif event == "crash":
                rig.crash()
            {"restart": server.start, "kill": server.kill}.get(event, lambda: None)()
            server.answers, rig.beating = event != "lose", event != "silence"
            rig.speed = 0.5 if GoalStatus.EXECUTING in server.goals.values() else 0
            rig.run(chance.choice([0.125, 0.5, 3]))
            rig.connect()
        except Refusal:
            continue
        for name, status in rig.actions.items():
            if status["state"] != "RUNNING" or name in ends:
                assert ends.setdefault(name, status["state"]) == status["state"]
        if GoalStatus.EXECUTING in server.goals.values():
            assert "RUNNING" in [status["state"] for status in rig.actions.values()]
    goals = [goal for goal, _ in server.sent]
    assert len(goals) == len(set(goals)) > 0
