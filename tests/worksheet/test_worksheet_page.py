"""The Worksheet tab in Chromium."""

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.served_app import PHONE, visiting
from tests.tables.samples import HEADER, PROBLEMS, ROPE, ROWS, SHELLS, csv_text, save

pytest_plugins = ["tests.served_app"]

PATIENCE = 60_000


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
        expect(rows.last).to_contain_text(markup)
        expect(page.locator(".mwp-sheet-summary")).to_contain_text("of 3 agree")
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


@pytest.mark.parametrize("way_out", ["#worksheet-stop", "#worksheet-file button[aria-label=Clear]"])
def test_a_long_worksheet_shows_progress_blocks_no_solve_and_stops(app_page, tmp_path, way_out):
    upload(app_page, save(tmp_path, "long.txt", f"{SHELLS}\n" * 30_000))
    start(app_page)
    progress = app_page.locator("#worksheet-results progress[max='30000']")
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
