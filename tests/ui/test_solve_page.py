"""The Solve tab in Chromium. What is asserted holds whether or not the model's answers are right."""

import json
import re

import pytest
from playwright.sync_api import expect

from solver.ui.solve import wording
from solver.ui.solve.examples import EXAMPLES
from solver.ui.solve.results import results_html
from tests.served_app import PHONE, visiting
from tests.ui.solutions import solution

pytest_plugins = ["tests.served_app"]

ZH = "小明有12个苹果，又买了5个，现在有多少个苹果？"
EN = "Ann has 12 apples and buys 5 more. How many apples does she have now?"


@pytest.fixture(scope="module")
def desktop(browser, served_app):
    with visiting(browser, served_app) as page:
        yield page


@pytest.fixture
def page(desktop):
    yield desktop
    desktop.locator("#clear").click()
    expect(desktop.locator(".mwp-invitation")).to_be_visible()
    expect(box(desktop, "zh")).to_have_value("")
    expect(box(desktop, "en")).to_have_value("")


def box(page, language):
    return page.locator(f"#problem-{language} textarea")


def enter(page, language, text):
    box(page, language).fill(text)
    box(page, language).press("Enter")


def count_submissions(page):
    """Clicks are counted in the page, as they happen, so that "none" needs no waiting."""
    page.evaluate("() => { window.clicks = 0; document.getElementById('solve').onclick = () => clicks++ }")
    return lambda: page.evaluate("window.clicks")


def test_each_box_is_solved_by_itself(page):
    box(page, "zh").fill(ZH)
    enter(page, "en", EN.replace("12", "31"))
    expect(page.locator("#pane-zh .mwp-problem")).to_have_text(ZH)
    expect(page.locator("#pane-en mark")).to_have_text(["31", "5"])
    expect(page.locator(".mwp-verdict")).to_contain_text(re.compile("The answers (agree|differ)"))
    for pane in page.locator(".mwp-pane").all():
        for part in (".mwp-answer", ".mwp-expression", "svg.mwp-tree", ".mwp-steps", ".mwp-alternatives"):
            expect(pane.locator(part)).to_be_visible()
    zh, en = (page.locator(f"#pane-{language} .mwp-steps").bounding_box() for language in wording.LANGUAGES)
    assert zh["y"] == en["y"]
    assert zh["x"] + zh["width"] < en["x"]


def test_one_problem_in_either_box_fills_both_panes(page):
    enter(page, "zh", EN)
    expect(page.locator(".mwp-problem")).to_have_text([EN, EN])
    expect(page.locator(".mwp-verdict")).to_contain_text(wording.ONE_PROBLEM.en)
    expect(box(page, "en")).to_have_value("")
    zh, en = page.locator(".mwp-answer").all_inner_texts()
    assert zh == en
    expect(page.locator("body > [role=status]")).to_contain_text(en)


def test_every_example_fills_the_boxes_and_gets_its_outcome(page):
    for topic, problem in EXAMPLES:
        page.get_by_role("button", name=str(topic)).click()
        expect(page.locator(".mwp-outcome")).to_have_attribute("data-texts", json.dumps(problem))
        expect(page.locator(".mwp-stale")).to_have_count(0)
        expect(box(page, "zh")).to_have_value(problem.zh)
        expect(box(page, "en")).to_have_value(problem.en)


def test_a_result_is_stale_while_a_box_differs_from_it(page):
    box(page, "zh").fill(ZH)
    enter(page, "en", EN)
    expect(page.locator(".mwp-verdict")).to_be_visible()
    assert not page.locator(".mwp-stale-note").is_visible()
    box(page, "en").press("x")
    assert page.locator(".mwp-stale-note").is_visible()
    assert not page.locator(".mwp-verdict").is_visible()
    box(page, "en").press("Backspace")
    assert page.locator(".mwp-verdict").is_visible()


def test_clear_needs_no_server_and_spares_what_is_typed_after_it(page):
    enter(page, "en", EN)
    expect(page.locator("#pane-en")).to_be_visible()
    posts = []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    page.locator("#clear").click()
    box(page, "zh").fill(ZH)
    expect(page.locator(".mwp-invitation")).to_be_visible()
    assert not posts
    box(page, "zh").press("Enter")
    expect(page.locator(".mwp-problem")).to_have_text([ZH, ZH])


def test_a_dropped_connection_is_explained_and_the_text_is_kept(app_page):
    app_page.context.set_offline(True)
    enter(app_page, "en", EN)
    expect(app_page.locator(".mwp-offline")).to_be_visible()
    with app_page.expect_navigation():
        app_page.context.set_offline(False)
    expect(box(app_page, "en")).to_have_value(EN)
    expect(app_page.locator(".mwp-offline")).to_be_visible()
    box(app_page, "en").press("Enter")
    expect(app_page.locator(".mwp-problem")).to_have_text([EN, EN])
    expect(app_page.locator(".mwp-offline")).to_be_hidden()


def test_enter_belongs_to_the_input_method_while_pinyin_is_typed(page):
    submissions = count_submissions(page)
    box(page, "zh").fill("小明有12个梨，吃了5个，还剩几个")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "li", "selectionStart": 2, "selectionEnd": 2})
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    keyboard.send("Input.insertText", {"text": "梨"})
    # Safari's order: the composition has ended by the time its Enter arrives.
    keyboard.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    )
    assert submissions() == 0

    page.keyboard.press("Enter")
    assert submissions() == 1
    expect(page.locator("#pane-zh .mwp-problem")).to_have_text("小明有12个梨，吃了5个，还剩几个梨")


def test_shift_enter_starts_a_line(page):
    submissions = count_submissions(page)
    box(page, "en").fill("Ann has 3 pens.")
    box(page, "en").press("Shift+Enter")
    expect(box(page, "en")).to_have_value("Ann has 3 pens.\n")
    assert submissions() == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [("  ", "empty"), ("How many are left?", "number"), ("1 pear. " * 300, "2,?000"), ("7, " * 41, "40")],
    ids=["empty", "no number", "too long", "too many numbers"],
)
def test_bad_input_is_refused_in_both_languages_and_kept(page, text, cause):
    enter(page, "en", text)
    expect(page.locator(".mwp-error [lang=en]")).to_contain_text(re.compile(cause))
    expect(page.locator(".mwp-error [lang=zh-Hans]")).to_contain_text(re.compile("[一-鿿]"))
    expect(box(page, "en")).to_have_value(text)


def test_each_question_is_shown_with_its_answer_and_tree(page):
    enter(page, "en", f"{EN} How many did she buy? Is that enough?")
    pane = page.locator("#pane-en")
    questions = ["How many apples does she have now?", "How many did she buy?"]
    expect(pane.locator(".mwp-summary .mwp-question")).to_have_text(questions)
    expect(pane.locator(".mwp-answer")).to_have_text([re.compile(r"\d apples?")] * 2)
    expect(pane.locator(".mwp-part svg.mwp-tree")).to_have_count(2)
    expect(pane.locator(".mwp-notice").first).to_contain_text("Is that enough?")
    expect(page.locator("#pane-zh .mwp-notice").first).to_contain_text("没有回答")


def test_markup_and_template_syntax_stay_text(page):
    text = '<img src=x onerror="window.ran=true"> <b>Ann</b> has 12 ${window.ran=true} {{value}} `&amp;` 5.'
    enter(page, "en", text)
    expect(page.locator(".mwp-problem")).to_have_text([text, text])
    expect(page.locator(".mwp-problem :not(mark)")).to_have_count(0)
    assert page.evaluate("window.ran") is None


def test_the_picker_solves_again_with_another_model(page, tiny_checkpoint):
    def pick(name):
        page.locator("#model input").click()
        page.get_by_role("option", name=name).click()

    enter(page, "en", EN)
    expect(page.locator("#pane-en .mwp-answer")).to_be_visible()
    first = page.locator("#pane-en").inner_text()
    pick("./missing-model")
    expect(page.locator(".mwp-error")).to_contain_text("missing-model")
    pick(str(tiny_checkpoint))
    expect(page.locator("#pane-en .mwp-answer")).to_be_visible()
    assert page.locator("#pane-en").inner_text() != first
    pick("bundled")
    expect(page.locator("#pane-en")).to_have_text(first, use_inner_text=True)


def test_a_dark_phone_shows_the_answer_and_never_scrolls_sideways(browser, served_app):
    with visiting(browser, served_app, viewport=PHONE, color_scheme="dark", is_mobile=True) as page:
        assert len({tab.bounding_box()["y"] for tab in page.get_by_role("tab").all()}) == 1
        enter(page, "en", EN)
        answer = page.locator("#pane-en .mwp-answer")
        expect(answer).to_be_in_viewport()
        expect(answer).to_have_css("color", "rgb(233, 237, 235)")

        wide = "((n0+n1)*(n2+n3)+(n4+n5)*n6)/((n7+n8)*(n9+n10))"
        html = results_html({"en": solution(" and ".join(str(n * 1237) for n in range(1, 12)), wide)})
        page.locator(".mwp-panes").evaluate("(panes, html) => { panes.outerHTML = html }", html)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        tree = page.locator("#pane-en .mwp-tree")
        assert tree.bounding_box()["width"] / float(tree.get_attribute("width")) > 0.74


def test_each_tab_keeps_its_name_once_opened(app_page):
    tabs = app_page.get_by_role("tab")
    expect(tabs).to_have_count(6)
    names = tabs.all_inner_texts()
    for name in names:
        app_page.get_by_role("tab", name=name).click()
        expect(app_page.get_by_role("tab", selected=True)).to_have_text([name])
    expect(tabs).to_have_text(names)
