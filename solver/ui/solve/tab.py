"""The Solve tab."""

import json
from functools import partial
from typing import Any

import gradio as gr

from solver.errors import SolverError
from solver.ui.markup import bilingual
from solver.ui.models import ModelShelf
from solver.ui.solve import wording
from solver.ui.solve.examples import EXAMPLES
from solver.ui.solve.results import INVITATION_HTML, OFFLINE_HTML, for_boxes, model_failure_html, results_html
from solver.ui.solve.wording import LANGUAGES

# Single problems have a queue of their own, so they never wait behind a worksheet.
SOLVING: dict[str, Any] = {"concurrency_id": "solve", "concurrency_limit": 4}


def solve_boxes(shelf: ModelShelf, zh: str | None, en: str | None, model: str | None) -> str:
    filled = {box: text for box, text in zip(LANGUAGES, (zh, en), strict=True) if text and text.strip()}
    texts = filled or {"en": ""}  # the reader words the refusal of an empty problem
    try:
        html = results_html(dict(zip(texts, shelf.get(model).solve_batch(texts.values()), strict=True)))
    except SolverError as error:
        html = model_failure_html(error)
    return for_boxes([zh or "", en or ""], html)


def build_solve_tab(shelf: ModelShelf) -> None:
    with gr.Tab(str(wording.SOLVE), id="solve", elem_id="solve-tab"):
        with gr.Row(elem_id="examples"):
            gr.HTML(bilingual(wording.EXAMPLES), apply_default_css=False, js_on_load=None)
            examples = [gr.Button(str(example.topic), size="sm") for example in EXAMPLES]
        with gr.Row(elem_id="problems", equal_height=True):
            boxes = [_problem_box(language) for language in LANGUAGES]
        with gr.Row(elem_id="actions"):
            solve = gr.Button(str(wording.SOLVE), variant="primary", elem_id="solve")
            clear = gr.Button(str(wording.CLEAR), elem_id="clear")
            model = _model_picker(shelf)
        gr.HTML(OFFLINE_HTML, elem_id="offline", apply_default_css=False, js_on_load=None)
        results = gr.HTML(
            INVITATION_HTML,
            elem_id="results",
            apply_default_css=False,
            js_on_load="watch('value', () => element.dispatchEvent(new Event('mwp-shown', {bubbles: true})))",
        )

    def solve_again(zh: str | None, en: str | None, model: str) -> str:
        return solve_boxes(shelf, zh, en, model) if zh or en else INVITATION_HTML

    event: dict[str, Any] = {
        "api_visibility": "private",
        "trigger_mode": "always_last",
        "show_progress": "hidden",
        **SOLVING,
    }
    solve.click(partial(solve_boxes, shelf), [*boxes, model], results, **event)
    slow_event: dict[str, Any] = event | {"show_progress": "minimal"}
    model.change(solve_again, [*boxes, model], results, **slow_event)
    # The boxes are filled and emptied in the browser, so that no late reply overwrites what is typed next.
    clear.click(None, None, results, js=f"() => {json.dumps(INVITATION_HTML)}")
    for button, example in zip(examples, EXAMPLES, strict=True):
        button.click(None, js=f"() => fillBoxes({json.dumps(example.problem)})")
        button.click(partial(solve_boxes, shelf, *example.problem), model, results, **event)


def _problem_box(language: str) -> gr.Textbox:
    """It has no max_length, with which a browser would cut pasted text silently. page.js handles Enter."""
    with gr.Column(min_width=300):
        return gr.Textbox(
            label=wording.LANGUAGE_NAME.say(language),
            placeholder=wording.PLACEHOLDER.say(language),
            lines=3,
            max_lines=12,
            autoscroll=False,
            elem_id=f"problem-{language}",
            elem_classes="mwp-box",
            html_attributes=gr.InputHTMLAttributes(
                lang="zh-Hans" if language == "zh" else "en", enterkeyhint="go"
            ),
        )


def _model_picker(shelf: ModelShelf) -> gr.Dropdown:
    return gr.Dropdown(
        list(shelf.names),
        value=shelf.names[0],
        label=str(wording.MODEL),
        filterable=False,
        visible=len(shelf.names) > 1,
        elem_id="model",
    )
