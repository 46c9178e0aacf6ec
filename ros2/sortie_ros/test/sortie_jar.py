"""Sortie's command line, from the jar that `mvn package` builds or the one that SORTIE_JAR names."""

import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[3]


def sortie(*arguments: str) -> list[str]:
    jar = Path(os.environ.get("SORTIE_JAR", PROJECT / "target" / "sortie.jar"))
    if "SORTIE_JAR" not in os.environ and not jar.exists():
        pytest.skip("build target/sortie.jar first")
    return ["java", "-XX:TieredStopAtLevel=1", "-jar", str(jar), *arguments]


def check_robot(url: str, token: str, goal: str) -> None:
    """Every rule must pass: none may be skipped or warned of."""
    command = sortie("check-robot", url, "--token", token, "--action", "NavigateToPose", "--input", f"goal={goal}")
    check = subprocess.run(command, capture_output=True, text=True, timeout=180)
    print(check.stdout, check.stderr)
    assert check.returncode == 0
    assert [line.split()[0] for line in check.stdout.splitlines()] == ["PASS"] * 16
