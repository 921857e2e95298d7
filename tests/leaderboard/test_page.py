"""The three tabs in Chromium, against the real app and its worker."""

import csv
import json

import pytest
from playwright.sync_api import expect

from leaderboard.storage import store
from leaderboard.storage.database import connect
from leaderboard.ui.board_table import FIRST_ROWS
from tests.leaderboard.boards import EN, Board, answers, made_up, write_rows, zipped
from tests.served_app import PHONE, serving, visiting

# Markup, and the two template languages of gr.HTML.
ODD_NAME = "=<img src=x onerror=alert()> ${7*7} {{value}}"


@pytest.fixture(scope="module")
def app(tmp_path_factory, tiny_checkpoint):
    folder = tmp_path_factory.mktemp("leaderboard-app")
    offline = {
        "MWP_OFFLINE": "1",
        "MWP_DATA_DIR": str(folder / "none"),
        "MWP_CACHE_DIR": str(folder / "cache"),
    }
    with serving(folder, "--model", tiny_checkpoint, **offline) as app:
        with connect(app.db) as db:
            for shipped in store.entries(db):
                store.set_hidden(db, shipped.id, True)
        Board(app.db).add(
            made_up("Strict", 50, track="papers", parameters=10**8),
            made_up(ODD_NAME, 70, kind="predictions", parameters=10**7, description=ODD_NAME),
            made_up("Leaky", 90, seen_sets=["addsub-en"]),
        )
        yield app


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def names_on(page):
    return page.locator(".lb-board tbody th button")


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_board_is_sorted_searched_filtered_and_exported(browser, app):
    with visiting(browser, app) as page:
        open_tab(page, "Leaderboard")
        page.get_by_label("Search").fill("strict")
        expect(names_on(page)).to_have_text(["Strict"])
        page.get_by_label("Search").fill("")
        expect(names_on(page).nth(2)).to_have_text("Leaky")
        expect(names_on(page).first).to_have_text(ODD_NAME)
        expect(page.locator(".lb-charts circle")).to_have_count(3 + 2)
        expect(page.get_by_role("region", name="Published figures")).to_contain_text("MWP-BERT")

        page.get_by_role("button", name="Mean").click()
        expect(names_on(page).first).to_have_text("Leaky")
        for _ in range(2):
            page.get_by_role("button", name=ODD_NAME).click()
            expect(page.get_by_role("dialog").locator("dd").first).to_have_text(ODD_NAME)
            page.get_by_role("button", name="Close").click()

        assert next(csv.DictReader(downloaded(page, "CSV").splitlines()))["name"] == f"'{ODD_NAME}"
        page.get_by_label("Include self-reported").uncheck()
        expect(page.get_by_role("button", name=ODD_NAME)).to_have_count(0)
        page.get_by_label("Track").click()
        page.get_by_role("option", name="Papers' data only").click()
        expect(names_on(page)).to_have_text(["Strict"])
        assert [(row["name"], row["rank"]) for row in json.loads(downloaded(page, "JSON"))] == [("Strict", 1)]


def test_a_long_board_shows_its_first_rows_but_sorts_them_all(browser, app):
    Board(app.db).add(*(made_up(f"Long {n}", n, "wide") for n in range(FIRST_ROWS + 5)))
    with visiting(browser, app) as page:
        open_tab(page, "Leaderboard")
        page.get_by_role("radio", name="Wide").check()
        page.get_by_label("Search").fill("long")
        expect(names_on(page)).to_have_count(FIRST_ROWS + 5)
        expect(names_on(page).first).to_have_text(f"Long {FIRST_ROWS + 4}")
        for _ in range(2):
            page.get_by_role("button", name="Mean").click()
        expect(names_on(page).first).to_have_text("Long 0")
        expect(names_on(page).filter(visible=True)).to_have_count(FIRST_ROWS)
        page.get_by_role("button", name="Show all").click()
        expect(names_on(page).last).to_be_visible()


def test_on_a_phone_entries_are_submitted_scored_ranked_and_compared(browser, app, tiny_checkpoint, tmp_path):
    def send(name, upload, path):
        page.locator(f"#{upload} input[type=file]").set_input_files(path)
        expect(page.locator(f"#{upload} .filename")).to_be_visible()
        page.get_by_label("Entry name").fill(name)
        page.get_by_role("button", name="Submit for scoring").click()
        expect(page.locator("#receipt")).to_contain_text(f"{name} 已加入队列")

    with visiting(browser, app, viewport=PHONE) as page:
        open_tab(page, "Submit")
        expect(page.get_by_label("Hub id")).to_be_visible()
        expect(page.get_by_role("button", name="Sign in")).to_have_count(0)
        page.get_by_role("button", name="Submit for scoring").click()
        expect(page.locator("#receipt")).to_contain_text("Give the model's Hub id")

        page.get_by_role("radio", name="Zip").check()
        send("Upload tiny", "archive", zipped(tiny_checkpoint, tmp_path / "tiny.zip"))
        page.get_by_role("radio", name="Predictions").check()
        assert len(downloaded(page, "Download the problems").splitlines()) == len(answers())
        send("Upload gold", "predictions", write_rows(tmp_path / "gold.jsonl", answers()))
        expect(page.locator("#queue li", has_text="Upload tiny")).to_contain_text(
            "Not scored: math23k-zh", timeout=300_000
        )
        expect(page.locator("#queue li", has_text="Upload gold")).to_contain_text(
            "Everyday 100.0", timeout=300_000
        )
        assert fits_the_screen(page)

        open_tab(page, "Leaderboard")
        page.get_by_role("radio", name="Everyday").check()
        expect(page.locator(".lb-board tbody tr").first).to_contain_text("1Upload goldself-reported100.0")
        expect(page.locator(".lb-board tbody tr").nth(1)).to_contain_text("2Upload tiny")
        assert fits_the_screen(page)

        open_tab(page, "Compare")
        expect(page.get_by_role("region", name="Comparison")).to_be_visible()
        for letter, name in ("A", "Upload gold"), ("B", "Upload tiny"):
            page.get_by_label(f"Entry {letter}").click()
            page.get_by_role("option", name=name).click()
        page.get_by_role("button", name=EN).click()
        expect(page.locator(".lb-problem").first).to_contain_text(f"{EN}/")
        expect(page.locator(".lb-problem .mwp-tree-frame").first).to_be_visible()
        page.get_by_role("button", name="Next").click()
        expect(page.locator("#comparison .lb-pages")).to_contain_text("11–20")
        assert fits_the_screen(page)
