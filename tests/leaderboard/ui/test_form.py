"""What the Submit tab does with its form, and what the tabs make of a submitter's words."""

from dataclasses import replace
from html import escape

import pytest

from leaderboard.scoring.ranking import View, standings
from leaderboard.suites import STANDARD
from leaderboard.ui import submit_tab
from leaderboard.ui.board_table import board_table, details
from leaderboard.ui.charts import charts
from leaderboard.ui.parts import entry_title
from leaderboard.ui.queue_view import own_html, queue_html, receipt_html
from leaderboard.ui.submit_tab import withdraw
from leaderboard.ui.visitor import Visitor
from solver.errors import Message
from tests.leaderboard.boards import answers, made_up, write_rows

MARKUP = '"><img src=x>'


def submit_form(db, form, username, owner=""):
    return submit_tab.submit_form(db, form, Visitor(username, owner))[0]


@pytest.fixture
def form(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", answers())
    return {"source": "predictions", "predictions": str(rows), "name": "Mine", "submitter": "typed"}


def test_on_a_space_the_submitter_is_the_login_and_nobody_else(board, form, monkeypatch):
    monkeypatch.setenv("SYSTEM", "spaces")
    monkeypatch.setenv("SPACE_ID", "tester/demo")
    assert "Sign in" in submit_form(board.path, form, None)
    assert "is in the queue" in submit_form(board.path, form, "visitor")
    assert [entry.submitter for entry in board.entries()] == ["visitor"]
    for username, left in ("other", 1), (None, 1), ("visitor", 0):
        withdraw(board.path, board["Mine"].id, Visitor(username))
        assert len(board.entries()) == left


def test_visitors_without_a_name_each_have_their_own_limit(board, form, monkeypatch, tmp_path):
    monkeypatch.setenv("MWP_MAX_DAILY_SUBMISSIONS", "1")
    submit_form(board.path, form | {"submitter": ""}, None, "one")
    other = form | {
        "submitter": " ",
        "name": "B",
        "predictions": write_rows(tmp_path / "b.jsonl", answers(right=1)),
    }
    assert "anonymous has reached" in submit_form(board.path, other, None, "one")
    assert "is in the queue" in submit_form(board.path, other, None, "another")


def test_off_a_space_only_the_submitting_browser_withdraws_an_entry(board, form):
    submit_form(board.path, form, None, "one")
    board.submit_rows("Operator's", answers(right=1))
    for owner, left in ("another", 2), ("", 2), ("one", 1):
        for entry in board.entries():
            withdraw(board.path, entry.id, Visitor(owner=owner))
        assert len(board.entries()) == left


def test_the_form_reads_no_folder_on_the_server(board, form, hub, tiny_checkpoint, monkeypatch):
    monkeypatch.chdir(tiny_checkpoint.parents[1])
    relative = f"{tiny_checkpoint.parent.name}/{tiny_checkpoint.name}"
    for path, reason in (tiny_checkpoint, "not a Hub id"), (relative, "missing or private"):
        asked = form | {"source": "hub_id", "hub_id": str(path), "suites": ["everyday"]}
        assert reason in submit_form(board.path, asked, None)
    assert board.entries() == []


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"predictions": None}, "Choose a file"),
        ({"source": "hub_id"}, "Hub id"),
        ({"source": "hub_id", "hub_id": "visitor/model", "suites": []}, "at least one suite"),
        ({"source": "hub_id", "hub_id": MARKUP, "suites": ["paper"]}, escape(MARKUP)),
        ({"name": None}, "needs a name"),
    ],
)
def test_an_incomplete_form_says_what_it_lacks(board, form, change, reason):
    refusal = submit_form(board.path, form | change, None)
    assert reason in refusal and not refusal.isascii()


def test_every_text_of_an_entry_is_escaped_wherever_it_is_shown():
    texts = "submitter description label hub_id prompt hardware training_data error error_zh"
    entry = made_up(
        MARKUP, 50, parameters=10**6, problems_per_second=1, **dict.fromkeys(texts.split(), MARKUP)
    )
    entry.missing = {"mgsm-en": MARKUP}
    rows = standings([entry], View())
    queue = queue_html([replace(entry, status="queued")], [entry, replace(entry, status="failed")])
    entry.notes = [Message("note", MARKUP, MARKUP)]
    mine = own_html([entry]), receipt_html(entry, [], STANDARD), entry_title(entry)
    for html in board_table(rows, ["addsub-en"]), charts(rows), details(entry), queue, *mine:
        assert "<img" not in html and escape(MARKUP) in html
