import socket
import subprocess
import sys

import pytest

import app
from solver.cli import run
from solver.ui.address import default_host
from tests.served_app import free_port, serving


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit) as exit_:
        run(app.command, arguments)
    output = capsys.readouterr()
    assert exit_.value.code
    assert not output.out
    (line,) = output.err.splitlines()
    return line


def test_a_busy_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"Port {port} is in use" in refusal(capsys, "--port", str(port))


def test_a_missing_model_is_named(capsys, tmp_path):
    assert "no-model" in refusal(capsys, "--model", str(tmp_path / "no-model"))


def test_a_damaged_model_names_its_file(capsys, tmp_path):
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (tmp_path / name).write_text("{")
    assert "config.json" in refusal(capsys, "--model", str(tmp_path))


@pytest.mark.parametrize(("option", "value"), [("--port", "70000"), ("--port", "web"), ("--host", "a..b")])
def test_a_bad_address_names_its_option(capsys, option, value):
    assert option in refusal(capsys, option, value)


@pytest.mark.parametrize(
    ("variables", "host"),
    [
        ({}, "127.0.0.1"),
        ({"SPACE_ID": "lab/solver"}, "127.0.0.1"),
        ({"SYSTEM": "spaces", "SPACE_ID": "lab/solver"}, "0.0.0.0"),
        ({"GRADIO_SERVER_NAME": "::1"}, "::1"),
    ],
)
def test_the_app_listens_on_loopback_except_on_a_space(monkeypatch, variables, host):
    for name in ("SYSTEM", "SPACE_ID", "GRADIO_SERVER_NAME"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert default_host() == host


def test_the_app_starts_behind_proxies_that_do_not_answer(tmp_path):
    proxy = f"127.0.0.1:{free_port()}"
    with serving(tmp_path, http_proxy=f"http://{proxy}", all_proxy=f"socks://{proxy}", no_proxy="") as served:
        assert "Traceback" not in served.log.read_text(encoding="utf-8")


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", app.__file__, "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "--model" in result.stdout
    assert "click" in imported
    assert not imported & {"gradio", "torch", "transformers"}
