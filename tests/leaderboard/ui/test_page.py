"""The tabs in Chromium, against the real app and its worker."""

import csv
import json

import pytest
from playwright.sync_api import expect

from leaderboard.intake.own_sets import read_set
from leaderboard.storage import own_sets, store
from leaderboard.storage.database import connect
from leaderboard.ui.board_table import FIRST_ROWS
from tests.leaderboard.boards import EN, Board, answers, made_up, wait_for, write_rows, zipped
from tests.served_app import PHONE, serving, until_idle, visiting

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

        Board(app.db).add(made_up("Newer than the screen", 80))
        exported = [row["name"] for row in csv.DictReader(downloaded(page, "CSV").splitlines())]
        assert exported[:4] == ["Leaky", "Newer than the screen", f"'{ODD_NAME}", "Strict"]
        expect(names_on(page)).to_have_text([name.removeprefix("'") for name in exported])

        page.get_by_label("Unseen problems only").check()
        page.get_by_label("Include self-reported").uncheck()
        expect(page.get_by_role("button", name=ODD_NAME)).to_have_count(0)
        page.get_by_label("Track").click()
        page.get_by_role("option", name="Papers' data only").click()
        expect(names_on(page)).to_have_text(["Strict"])
        [row] = json.loads(downloaded(page, "JSON"))
        assert (row["name"], row["rank"], row["mean"], row["scores"]["addsub-en"]["correct"]) == (
            "Strict",
            1,
            25,
            25,
        )


def test_a_long_board_shows_its_first_rows_but_sorts_them_all(browser, app):
    Board(app.db).add(*(made_up(f"Long {n}", n, "wide") for n in range(FIRST_ROWS + 5)))
    with visiting(browser, app) as page:
        open_tab(page, "Leaderboard")
        page.get_by_role("radio", name="Wide").check()
        page.get_by_label("Search").fill("long")
        expect(names_on(page)).to_have_count(FIRST_ROWS + 5)
        expect(names_on(page).first).to_have_text(f"Long {FIRST_ROWS + 4}")
        for order in "descending", "ascending":
            page.get_by_role("button", name="Mean").click()
            expect(page.locator("[data-column=mean]")).to_have_attribute("aria-sort", order)
        expect(names_on(page).first).to_have_text("Long 0")
        expect(names_on(page).filter(visible=True)).to_have_count(FIRST_ROWS)
        page.get_by_role("button", name="Show all").click()
        expect(names_on(page).last).to_be_visible()


def send(page, name, upload, path):
    if (clear := page.locator(f"#{upload}").get_by_role("button", name="Clear")).count():
        clear.click()
    page.locator(f"#{upload} input[type=file]").set_input_files(path)
    expect(page.locator(f"#{upload} .filename")).to_be_visible()
    page.get_by_label("Entry name").fill(name)
    page.get_by_role("button", name="Submit for scoring").click()
    expect(page.locator("#receipt b")).to_have_text(name)


def choose(page, label, option):
    page.get_by_label(label).click()
    page.get_by_role("option", name=option).click()
    expect(page.get_by_role("option")).to_have_count(0)  # the list fades out, and the next has the same names


def test_on_a_phone_entries_are_submitted_scored_ranked_and_compared(browser, app, tiny_checkpoint, tmp_path):
    with visiting(browser, app, viewport=PHONE) as page:
        open_tab(page, "Submit")
        expect(page.get_by_label("Hub id")).to_be_visible()
        expect(page.get_by_role("button", name="Sign in")).to_have_count(0)
        page.get_by_role("button", name="Submit for scoring").click()
        expect(page.locator("#receipt")).to_contain_text(
            "请填写模型在 Hub 上的名称。 Give the model's Hub id"
        )

        page.get_by_role("radio", name="Zip").check()
        send(page, "Upload tiny", "archive", zipped(tiny_checkpoint, tmp_path / "tiny.zip"))
        page.get_by_role("radio", name="Predictions").check()
        assert len(downloaded(page, "Download the problems").splitlines()) == len(answers())
        send(page, "Upload gold", "predictions", write_rows(tmp_path / "gold.jsonl", answers()))
        expect(page.locator("#queue li", has_text="Upload tiny")).to_contain_text(
            "Not scored: math23k-zh", timeout=300_000
        )
        expect(page.locator("#queue li", has_text="Upload gold")).to_contain_text(
            "Everyday 100.0", timeout=300_000
        )
        assert fits_the_screen(page)

        open_tab(page, "Leaderboard")
        expect(page.locator(".lb-board tr", has_text="Upload gold")).to_contain_text(
            "scored on everyday 100.0"
        )
        page.get_by_role("radio", name="Everyday").check()
        expect(page.locator(".lb-board tbody tr").first).to_contain_text("1Upload goldself-reported100.0")
        expect(page.locator(".lb-board tbody tr").nth(1)).to_contain_text("2Upload tiny")
        assert fits_the_screen(page)

        open_tab(page, "Compare")
        expect(page.get_by_role("region", name="Comparison")).to_be_visible()
        for letter, name in ("A", "Upload gold"), ("B", "Upload tiny"):
            choose(page, f"Entry {letter}", name)
        expect(page.locator(".lb-pair")).to_have_text("A Upload gold self-reportedB Upload tiny")
        page.get_by_role("button", name=EN).click()
        expect(page.locator(".lb-problem").first).to_contain_text(f"{EN}/")
        expect(page.locator(".lb-problem .mwp-tree-frame").first).to_be_visible()
        page.get_by_role("button", name="Next").click()
        expect(page.locator("#comparison .lb-pages")).to_contain_text("11–20")
        assert fits_the_screen(page)


def test_a_receipt_follows_its_job_and_an_entry_can_be_withdrawn(browser, app, tmp_path):
    words = write_rows(tmp_path / "words.jsonl", [row | {"output": "No idea."} for row in answers(EN)])
    with visiting(browser, app) as page:
        open_tab(page, "Submit")
        page.get_by_role("radio", name="Predictions").check()
        send(page, "Doomed", "predictions", words)
        expect(page.locator("#receipt")).to_contain_text("The column 'output' is scored")
        expect(page.locator("#receipt .mwp-error")).to_contain_text(
            "没有可以评分的测试集。 Failed: No test set"
        )
        expect(page.locator("#receipt .mwp-good")).to_have_count(0)
        send(page, "Regretted", "predictions", write_rows(tmp_path / "rows.jsonl", answers(right=11)))
        expect(page.locator("#receipt .mwp-good")).to_contain_text("Everyday 11.0")

        page.reload()
        open_tab(page, "Submit")
        expect(page.locator("#own-entries b")).to_have_text(["Regretted", "Doomed"])
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Withdraw").first.click()
        expect(page.locator("#own-entries b")).to_have_text(["Doomed"])
    assert "Regretted" not in Board(app.db).names()


def test_an_added_set_is_a_suite_and_its_errors_are_shown_only_if_it_is_public(browser, app, tmp_path):
    (path := tmp_path / "set.csv").write_text(
        "text,answer\nWhat is 6 times <b>7</b>?,42\nWhat is 2 and 3?,5\n"
    )
    board, (problems, _) = Board(app.db), read_set(path, "lab")
    with visiting(browser, app) as page, connect(app.db) as db:
        own_sets.add(db, "lab", problems, public=False)
        board.submit_rows("Lab system", [{"id": "lab/1", "pred": "6+7"}, {"id": "lab/2", "pred": 5}])
        wait_for(lambda: not board.waiting())
        open_tab(page, "Leaderboard")
        page.get_by_role("radio", name="lab", exact=True).check()
        expect(page.locator(".lb-board tbody tr").first).to_contain_text("1Lab systemself-reported50.0")

        open_tab(page, "Errors")
        expect(page.locator("#errors")).not_to_contain_text("Reading the problems")
        choose(page, "Whose errors", "Lab system (self-reported)")
        expect(page.get_by_role("region", name="Accuracy by language")).to_contain_text("en1 / 250.0")
        expect(page.locator("#errors")).to_contain_text("answers are private")
        assert "42" not in downloaded(page, "Download the errors") + page.locator("#errors").inner_text()

        own_sets.add(db, "lab", problems, public=True)
        choose(page, "On which set", "lab")
        expect(page.locator("#errors .lb-problem")).to_contain_text("What is 6 times <b>7</b>?")
        expect(page.locator("#errors .mwp-tree-frame")).to_have_count(1)
        [row] = csv.DictReader(downloaded(page, "Download the errors").splitlines())
        assert (row["gold"], row["prediction"]) == ("42", "13")


def test_after_a_kill_an_open_page_still_compares_and_its_uploads_are_swept(
    browser, tiny_checkpoint, tmp_path, board, jobs_here
):
    for name, right in ("Best", 30), ("Middle", 20), ("Worst", 10):
        board.scored(name, answers(right=right))
    offline = {"MWP_DATA_DIR": str(tmp_path / "none"), "MWP_CACHE_DIR": str(tmp_path / "cache")}
    with serving(tmp_path, "--model", tiny_checkpoint, **offline) as app, visiting(browser, app) as page:
        open_tab(page, "Submit")
        page.get_by_role("radio", name="Zip").check()
        page.locator("#archive input[type=file]").set_input_files(
            zipped(tiny_checkpoint, tmp_path / "left.zip")
        )
        expect(page.locator("#archive .filename")).to_be_visible()
        open_tab(page, "Compare")
        expect(page.locator("#comparison")).not_to_contain_text("Reading the problems")
        with until_idle(page):  # Gradio gives up on a page that loses the server in the middle of an event
            choose(page, "Entry A", "Best")
            choose(page, "Entry B", "Middle")
            expect(page.locator(".lb-pair")).to_have_text("A Best self-reportedB Middle self-reported")
        app.process.kill()
        app.process.wait()
        assert list(tmp_path.glob("uploads/**/left.zip"))

        with serving(
            tmp_path, "--model", tiny_checkpoint, "--port", app.url.split(":")[2].strip("/"), **offline
        ):
            assert not list(tmp_path.glob("uploads/**/left.zip"))
            choose(page, "Entry B", "Worst")
            expect(page.locator(".lb-pair")).to_contain_text("B Worst")
