"""The manual's examples. A comment after a Python expression or a solved problem states its result."""

import ast
import re
import shlex
from pathlib import Path

import click
import pytest

import leaderboard.cli
import solver.__main__
import train.__main__
from tests.served_app import serving

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
LOCAL_APP = "http://127.0.0.1:7860"
NEEDS_A_SERVICE = re.compile(r'^!|Client\("USER', re.MULTILINE)  # Colab, or a Space
COMMAND = re.compile(r"(?:mwp-|python -m )(solve|train|leaderboard)r? (.*)")


def click_command(module):
    found = [value for value in vars(module).values() if isinstance(value, click.Command)]
    return next((command for command in found if isinstance(command, click.Group)), found[0])


COMMANDS = {
    "solve": click_command(solver.__main__),
    "train": click_command(train.__main__),
    "leaderboard": click_command(leaderboard.cli),
}


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [block for _, text in sorted(PAGES.items()) for block in pattern.findall(text)]


def commands():
    lines = "".join(blocks("sh")).replace("\\\n", "").splitlines()
    return [(found[1], found[2]) for line in lines if (found := COMMAND.match(line))]


def run_checking_results(code, capsys):
    lines, names = [*code.splitlines(), ""], {}
    for statement in ast.parse(code).body:
        if not isinstance(statement, ast.Expr):
            exec(ast.unparse(statement), names)
            continue
        capsys.readouterr()
        value = eval(ast.unparse(statement), names)
        rest = lines[statement.end_lineno - 1].encode()[statement.end_col_offset :].decode()
        stated = re.match(r"\s*# (.*)", rest or lines[statement.end_lineno])
        assert stated, f"{ast.unparse(statement)} states no result"
        assert (capsys.readouterr().out.strip() if value is None else repr(value)) == stated[1]


@pytest.mark.parametrize(
    "code", [b for b in blocks("python") if not NEEDS_A_SERVICE.search(b)], ids=lambda b: b[:40]
)
def test_a_python_example_gives_its_stated_results(code, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if LOCAL_APP not in code:
        return run_checking_results(code, capsys)
    with serving(tmp_path, MWP_MODELS="") as app:
        return run_checking_results(code.replace(LOCAL_APP, app.url), capsys)


@pytest.mark.parametrize(("name", "line"), commands())
def test_a_command_exists_with_its_flags(name, line):
    command, words = COMMANDS[name], shlex.split(line, comments=True)
    if isinstance(command, click.Group):
        command = command.commands[words[0]]
    known = {flag for option in command.params for flag in [*option.opts, *option.secondary_opts]}
    assert {word for word in words if word.startswith("--")} <= known


@pytest.mark.parametrize("line", [line for name, line in commands() if name == "solve" and "--" not in line])
def test_a_solved_problem_gives_its_stated_answer(line, capsys):
    COMMANDS["solve"].main(shlex.split(line, comments=True), standalone_mode=False)
    stated = line.partition(" # ")[2]
    assert stated and stated in capsys.readouterr().out


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: path.name)
def test_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
