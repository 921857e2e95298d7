"""How every command of the project ends: with its result, or with one clear line."""

import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click
from click.exceptions import NoArgsIsHelpError

from solver.errors import SolverError

INTERRUPTED = 130  # what a shell reports for SIGINT
PIPE_CLOSED = 1  # as click itself ends when the reader has left


def run(command: click.Command, args: Sequence[str] | None = None) -> NoReturn:
    """Run a click command or group and exit. Bad input, Ctrl-C and a closed pipe leave no traceback."""
    _prepare_streams()
    try:
        result = command.main(args, standalone_mode=False, help_option_names=["-h", "--help"])
        sys.stdout.flush()
    except NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.UsageError as error:
        hint = f" See '{error.ctx.command_path} --help'." if error.ctx else ""
        _fail(error.format_message() + hint, error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except SolverError as error:
        _fail(str(error))
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        sys.exit(PIPE_CLOSED)
    except OSError as error:
        _discard_output()
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    sys.exit(result if type(result) is int else 0)


def warn(text: str) -> None:
    click.echo(f"Warning: {text}", err=True)


def _prepare_streams() -> None:
    """A redirected stream on Windows has a code page that holds neither Chinese nor the minus sign."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def _discard_output() -> None:
    """Python flushes standard output at exit, which would fail a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(text: str, status: int = 1) -> NoReturn:
    click.echo(f"Error: {' '.join(line.strip() for line in text.splitlines())}", err=True)
    sys.exit(status)
