"""The Worksheet tab in Chromium."""

import re

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.served_app import PHONE, visiting
from tests.tables.samples import HEADER, PROBLEMS, ROPE, ROWS, SHELLS, csv_text, save

pytest_plugins = ["tests.served_app"]

PATIENCE = 60_000
LONG = "".join(f"{SHELLS.replace('12', str(number))}\n" for number in range(10_000))
CLEAR = "#worksheet-file button[aria-label=Clear]"


def upload(page, path):
    page.get_by_role("tab", name="Worksheet").click()
    page.locator("#worksheet-file input[type=file]").set_input_files(path)
    expect(page.locator("#worksheet-file .filename")).to_be_visible(timeout=PATIENCE)


def start(page):
    page.locator("#worksheet-start").click()


def test_a_worksheet_is_solved_shown_and_downloaded_on_a_phone(browser, served_app, tmp_path):
    markup = "<img src=x onerror=alert()> has no amount"
    with visiting(browser, served_app, viewport=PHONE) as page:
        upload(page, save(tmp_path, "第5周.csv", csv_text([HEADER, *ROWS, [4, markup, "<b>"]]), "gbk"))
        start(page)
        rows = page.locator(".mwp-sheet tbody tr")
        expect(rows).to_have_count(4, timeout=PATIENCE)
        expect(rows.filter(has_text="<b>")).to_contain_text(markup)
        expect(page.locator(".mwp-sheet-summary")).to_contain_text("Solved 3 of 4")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        with page.expect_download() as download:
            page.locator("#worksheet-download").click()
        assert download.value.suggested_filename == "第5周-solved.xlsx"
        download.value.save_as(tmp_path / "out.xlsx")
    assert [row[1] for row in load_workbook(tmp_path / "out.xlsx").active.values][1:] == [*PROBLEMS, markup]


def test_an_ambiguous_file_names_the_option_that_settles_it(app_page, tmp_path):
    upload(app_page, save(tmp_path, "a.csv", csv_text([["题目", "Question"], [ROPE, SHELLS]])))
    start(app_page)
    expect(app_page.locator("#worksheet-results")).to_contain_text("“Problem column”", timeout=PATIENCE)
    app_page.get_by_role("button", name="Reading options").click()
    app_page.get_by_label("Problem column").fill("B")
    start(app_page)
    expect(app_page.locator(".mwp-sheet tbody")).to_contain_text(SHELLS, timeout=PATIENCE)
    app_page.locator(CLEAR).click()
    expect(app_page.get_by_label("Problem column")).to_have_value("")


def test_rows_that_need_a_look_come_first_and_every_row_can_be_reached(app_page, tmp_path):
    sums = "".join(f"{number}. {number}+1={number + 1}\n" for number in range(1, 130))
    upload(app_page, save(tmp_path, "sums.txt", f"Week 5 homework\n{sums}130. 12×4=47\n131. Ann has a pen."))
    start(app_page)
    rows = app_page.locator(".mwp-sheet tbody tr")
    expect(rows).to_have_count(100, timeout=PATIENCE)
    expect(rows.first).to_contain_text(re.compile("^130.*Differs"))
    expect(rows.nth(1)).to_contain_text("Ann has a pen.")
    expect(app_page.locator(".mwp-skipped")).to_contain_text("Week 5 homework")

    expect(rows.first.locator(".mwp-tree")).to_be_hidden()
    rows.first.locator("td").first.click()
    expect(rows.first.locator(".mwp-tree")).to_be_visible()

    app_page.locator("#worksheet-page input").click()
    app_page.get_by_role("option", name="101–131").click()
    expect(rows).to_have_count(31)
    app_page.locator("#worksheet-filter").get_by_text("Differs (1)").click()
    expect(rows).to_have_count(1)

    app_page.locator("#worksheet-tab").get_by_label("CSV", exact=True).check()
    for _ in range(40):  # nothing on the page shows when the button has its new file
        app_page.wait_for_timeout(500)
        with app_page.expect_download() as download:
            app_page.locator("#worksheet-download").click()
        if download.value.suggested_filename == "sums-solved.csv":
            break
    assert len(download.value.path().read_text(encoding="utf-8-sig").splitlines()) == 132


def test_a_file_cancelled_while_it_waits_gives_way_to_the_next(browser, served_app, app_page, tmp_path):
    """The queue's two places are freed only because their visitors leave."""
    with visiting(browser, served_app) as first, visiting(browser, served_app) as second:
        for page in first, second:
            upload(page, save(tmp_path, "long.txt", LONG))
            start(page)
            expect(page.locator("progress[max='10000']")).to_be_visible(timeout=PATIENCE)
        for name, text in ("cancelled.txt", SHELLS), ("next.txt", ROPE):
            upload(app_page, save(tmp_path, name, text))
            start(app_page)
            expect(app_page.locator("#worksheet-results")).to_contain_text("Waiting for a turn")
            if text == SHELLS:
                app_page.locator(CLEAR).click()
    expect(app_page.locator(".mwp-sheet tbody")).to_contain_text(ROPE, timeout=PATIENCE)
    expect(app_page.locator("#worksheet-start")).to_be_enabled()


@pytest.mark.parametrize("way_out", ["#worksheet-stop", CLEAR])
def test_a_long_worksheet_shows_progress_blocks_no_solve_and_stops(app_page, tmp_path, way_out):
    upload(app_page, save(tmp_path, "long.txt", LONG))
    start(app_page)
    progress = app_page.locator("#worksheet-results progress[max='10000']")
    expect(progress).to_be_visible(timeout=PATIENCE)

    app_page.get_by_role("tab", name="Solve").click()
    app_page.locator("#problem-en textarea").fill(SHELLS)
    app_page.locator("#solve").click()
    expect(app_page.locator(".mwp-answer").first).to_be_visible(timeout=PATIENCE)
    app_page.get_by_role("tab", name="Worksheet").click()
    expect(progress).to_be_visible()

    app_page.locator(way_out).click()
    expect(app_page.locator("#worksheet-start")).to_be_enabled(timeout=PATIENCE)
    expect(progress).to_have_count(0)
    expect(app_page.locator("#worksheet-download")).to_be_hidden()
