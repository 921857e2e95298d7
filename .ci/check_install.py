"""Install a wheel or a git URL into a new environment and use each command as a newcomer would.

The dependencies are borrowed from the environment that runs this script, so torch is not downloaded again.
With --slim, the source is the solve-only package, which gets the dependencies that it declares and no others.
"""

import argparse
import hashlib
import json
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from pathlib import Path

from gradio_client import Client

COMMANDS = ("mwp-app", "mwp-solve", "mwp-train", "mwp-leaderboard")
PROBLEM = "小明有12个苹果，吃了5个，还剩多少个？"
WORD_PROBLEM = "A baker packs 48 buns equally into 6 trays. How many buns are on each tray?"
START_SECONDS = 180


def install(source: str, environment: Path, slim: bool) -> Path:
    """Returns the new environment's site-packages."""
    venv.create(environment, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", str(environment / "bin/python")]
    subprocess.run([*pip, "install", "--quiet", *([] if slim else ["--no-deps"]), source], check=True)
    (packages,) = environment.glob("lib/python*/site-packages")
    if slim:
        assert not any((packages / name).exists() for name in ("torch", "transformers", "gradio", "train"))
        return packages
    installed = {path.name for path in packages.iterdir() if path.suffix != ".dist-info"} - {"__pycache__"}
    assert installed == {"app.py", "solver", "train", "leaderboard"}, installed
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def fingerprint(folder: Path) -> set[tuple[Path, str]]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {(path, hashlib.sha256(path.read_bytes()).hexdigest()) for path in files}


def become_newcomer(environment: Path, home: Path) -> None:
    """No checkout, no settings, no data, no cache and no Hub."""
    home.mkdir()
    os.chdir(home)
    for name in [name for name in os.environ if name.startswith(("MWP_", "XDG_", "HF_", "PYTHON"))]:
        del os.environ[name]
    path = f"{environment / 'bin'}{os.pathsep}{os.defpath}"
    os.environ.update(HOME=str(home), PATH=path, HF_HUB_OFFLINE="1", GRADIO_ANALYTICS_ENABLED="False")


def output(*command: str) -> str:
    print("$", *command, flush=True)
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def check_commands() -> None:
    for command in COMMANDS:
        assert "Usage:" in output(command, "--help")
    assert json.loads(output("mwp-solve", PROBLEM, "--json"))["answer"] == "7"
    assert "compact" in output("mwp-train", "recipes")
    assert output("mwp-leaderboard", "problems", "--sets", "everyday-zh").strip()
    assert json.loads(output("mwp-leaderboard", "show", "--json")), "the board has no shipped records"


def check_slim() -> None:
    solution = json.loads(output("mwp-solve", PROBLEM, "--json"))
    assert (solution["answer"], solution["method"]) == ("7", "model")
    Path("homework.txt").write_text(f"{PROBLEM}\n{WORD_PROBLEM}\n", encoding="utf-8")
    output("mwp-solve", "--file", "homework.txt", "--out", "solved.csv")
    assert len(output("mwp-solve", "--file", "solved.csv").splitlines()) == 2
    to_excel = ["mwp-solve", "--file", "homework.txt", "--out", "solved.xlsx"]
    on_a_gpu = ["python", "-c", "import solver; solver.Solver.from_pretrained(device='cuda')"]
    for command in to_excel, on_a_gpu, *([name] for name in COMMANDS if name != "mwp-solve"):
        refused = subprocess.run(command, capture_output=True, text=True)
        assert refused.returncode and "pip install" in refused.stderr, refused


def check_app() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
    print("$ mwp-app --port", address[1], flush=True)
    with subprocess.Popen(["mwp-app", "--port", str(address[1])]) as app:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(address):
                assert app.poll() is None and time.monotonic() < deadline, "mwp-app did not start"
                time.sleep(0.5)
            client = Client(f"http://127.0.0.1:{address[1]}", verbose=False, analytics_enabled=False)
            assert client.predict(PROBLEM, api_name="/solve")["answer"] == "7"
            client.close()
        finally:
            app.terminate()


def is_listening(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


def main(source: str, slim: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        environment = Path(scratch, "environment")
        packages = install(source, environment, slim)
        before = fingerprint(packages)
        become_newcomer(environment, Path(scratch, "home"))
        for check in [check_slim] if slim else [check_commands, check_app]:
            check()
        written = sorted({str(path) for path, _ in fingerprint(packages) ^ before})
        assert not written, f"written into the installed package: {written}"
    print("The installed commands work, and left the package as it was.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--slim", action="store_true")
    main(**vars(parser.parse_args()))
