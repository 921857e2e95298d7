import subprocess
import sys
from pathlib import Path

import click
import pytest

from solver.cli import run
from solver.errors import FileError

ENDLESS = """
import click
from solver.cli import run
@click.command()
def talk():
    while True:
        print("一行")
run(talk)
"""


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (FileError("Two\nlines."), 1, "Error: Two lines."),
        (KeyboardInterrupt(), 130, "Interrupted."),
        (PermissionError(13, "Permission denied", "a.csv"), 1, "Error: a.csv: Permission denied."),
    ],
)
def test_a_command_ends_with_one_line(capsys, error, status, line):
    @click.command()
    def fail():
        raise error

    with pytest.raises(SystemExit) as end:
        run(fail, [])
    assert (end.value.code, capsys.readouterr().err.strip()) == (status, line)


def test_a_pipe_gets_utf8_and_may_close_early(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as on Windows
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", ENDLESS], cwd=Path(__file__).parents[2], **pipes) as process:
        assert process.stdout.readline().decode().strip() == "一行"
        process.stdout.close()
        assert process.stderr.read() == b""
