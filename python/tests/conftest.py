"""Fixtures that all tests of the Python package share."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]

# A background job inherits an ignored SIGINT, and the tests of Ctrl-C would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def sandbox(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs beside a copy of the sample corpus, with the package's command on its path."""
    shutil.copytree(PROJECT / "corpus", tmp_path / "corpus")
    shutil.copy(PROJECT / "tests/fixtures/hard.xsb", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def command() -> Callable[..., subprocess.CompletedProcess[str]]:
    """Returns a function that runs the program on a line of arguments, and checks its exit code."""

    def run(line: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        ran = subprocess.run(["puzzlemill", *line.split()], capture_output=True, text=True)
        assert ran.returncode == code, ran.stderr
        return ran

    return run
