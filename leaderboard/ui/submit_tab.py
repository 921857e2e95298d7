"""The Submit tab. Its form takes a Hub id or an upload, and has no way to name a path on the server."""

import json
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from leaderboard import suites
from leaderboard.entry import DEFAULT_NEW_TOKENS, DEFAULT_PROMPT
from leaderboard.errors import RefusedSubmission
from leaderboard.intake.submission import MAX_NAME_LENGTH, MAX_TEXT_LENGTH, Submission, submit
from leaderboard.queue import jobs
from leaderboard.settings import Settings, on_space
from leaderboard.storage.database import connect
from leaderboard.ui.parts import (
    READING,
    SUITE_CHOICES,
    TRACK_NAMES,
    both,
    download_button,
    durability_notice,
    message,
    panel,
)
from leaderboard.ui.queue_view import queue_html
from solver.corpora import TEST_SETS
from solver.errors import SolverError
from solver.ui.markup import notice

REFRESH_SECONDS = 2
ENDED_SHOWN = 10
SOURCES = [
    ("Hub 模型 Hub model", "hub_id"),
    ("压缩包 Zip", "archive"),
    ("预测文件 Predictions", "predictions"),
]

Form = dict[str, Any]


def submit_form(db: Path, form: Form, username: str | None) -> str:
    """`username` is the visitor's Hugging Face login, if any."""
    warnings: list[str] = []
    try:
        entry = submit(db, _submission(form, _submitter(form, username)), warnings.append)
    except SolverError as error:
        return message("error", str(error))
    accepted = notice("good", f"<b>{escape(entry.name)}</b> {both('已加入队列。', 'is in the queue.')}")
    return accepted + "".join(message("warning", text) for text in warnings)


def _submitter(form: Form, username: str | None) -> str:
    if not on_space():
        return (form.get("submitter") or "").strip() or "anonymous"
    if not username:
        raise RefusedSubmission("请先登录。Sign in with Hugging Face to submit.")
    return username


def _submission(form: Form, submitter: str) -> Submission:
    source = form["source"]
    if not form.get(source):
        raise RefusedSubmission(
            "Give the model's Hub id." if source == "hub_id" else "Choose a file to upload."
        )
    if source != "predictions" and not form.get("suites"):
        raise RefusedSubmission("Choose at least one suite.")
    texts: Form = {name: form.get(name) or "" for name in ("name", "description", "training_data", "prompt")}
    given: Form = {source: str(form[source]) if source == "hub_id" else Path(form[source])}
    return Submission(
        **texts,
        **given,
        submitter=submitter,
        sets=() if source == "predictions" else form["suites"],
        max_new_tokens=int(form.get("max_new_tokens") or 0),
        track=form.get("track") or None,
        seen_sets=form.get("seen_sets") or (),
        parameters=round(form["millions"] * 1e6) if form.get("millions") else None,
    )


def _queue(db: Path) -> tuple[str, gr.Timer]:
    """The page asks again only while something waits."""
    with connect(db) as database:
        waiting, ended = jobs.waiting(database), jobs.recently_ended(database, ENDED_SHOWN)
    return durability_notice(db) + queue_html(waiting, ended), gr.Timer(active=bool(waiting))


def _write_problems(folder: Path) -> Path:
    loaded, missing = suites.load_available(TEST_SETS)
    if missing:
        gr.Warning(escape(f"Left out: {', '.join(missing)}. {next(iter(missing.values()))}"))
    path = folder / "problems.jsonl"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            json.dumps(row, ensure_ascii=False) + "\n" for row in suites.problem_rows(loaded.values())
        )
    return path


def _source_fields(settings: Settings) -> Form:
    fields: Form = {"source": gr.Radio(SOURCES, value="hub_id", label="提交内容 What to score")}
    with gr.Column(elem_classes="lb-group") as hub:
        fields["hub_id"] = gr.Textbox(
            label="模型 Hub id",
            placeholder="user/name[@revision]",
            max_lines=1,
            max_length=300,
            info="A public solver checkpoint, or a seq2seq or causal model, in safetensors.",
        )
    with gr.Column(visible=False, elem_classes="lb-group") as archive:
        fields["archive"] = gr.File(
            label=f"检查点 Checkpoint, up to {settings.max_checkpoint_gb:g} GB",
            file_types=[".zip"],
            height=150,
            elem_id="archive",
        )
    with gr.Column(visible=False, elem_classes="lb-group") as predictions:
        fields["predictions"] = gr.File(
            label="预测 Rows of id, and answer or expression", height=150, elem_id="predictions"
        )
        with gr.Row(elem_classes="lb-actions"):
            download_button("下载题目 Download the problems", _write_problems, [])
        fields["millions"] = gr.Number(
            None, label="参数量（百万）Parameters, in millions", info="0 if unknown.", minimum=0, maximum=1e8
        )
    with gr.Column(elem_classes="lb-group") as model:
        fields["suites"] = gr.CheckboxGroup(SUITE_CHOICES, value=list(suites.SUITES), label="测试集 Suites")
        with gr.Accordion("语言模型设置 For a language model", open=False):
            fields["prompt"] = gr.Textbox(DEFAULT_PROMPT, label="提示模板 Prompt template", lines=3)
            fields["max_new_tokens"] = gr.Number(
                DEFAULT_NEW_TOKENS, label="生成长度 New tokens, at most", precision=0
            )

    def reveal(source: str) -> list[Any]:
        shown = [source == name for _, name in SOURCES] + [source != "predictions"]
        return [gr.update(visible=visible) for visible in shown]

    fields["source"].change(reveal, fields["source"], [hub, archive, predictions, model], **READING)
    return fields


def _entry_fields() -> Form:
    line: Form = {"max_lines": 1, "max_length": MAX_NAME_LENGTH}
    with gr.Row():
        fields: Form = {"name": gr.Textbox(label="名称 Entry name", **line)}
        if not on_space():
            fields["submitter"] = gr.Textbox(label="提交者 Submitter", **line)
    fields["description"] = gr.Textbox(label="简介 Description", max_length=MAX_TEXT_LENGTH)
    fields["training_data"] = gr.Textbox(label="训练数据 Training data", max_length=MAX_TEXT_LENGTH)
    with gr.Row():
        fields["track"] = gr.Dropdown(
            [("自动 From the checkpoint", ""), *((title, name) for name, title in TRACK_NAMES.items())],
            value="",
            label="赛道 Trained on",
            filterable=False,
            min_width=240,
            info="The papers used Math23K, MathQA, Ape210K.",
        )
        fields["seen_sets"] = gr.Dropdown(
            list(TEST_SETS),
            multiselect=True,
            label="见过的测试集 Test sets seen",
            min_width=240,
            info="Shown, but not ranked on their suite.",
        )
    return fields


def build_submit_tab(db: Path) -> None:
    with gr.Tab("提交 Submit", id="submit", elem_classes="lb-tab") as tab, gr.Row():
        with gr.Column(scale=3, min_width=320):
            if on_space():  # elsewhere this button would sign every visitor in as the machine's owner
                gr.LoginButton("登录 Sign in with Hugging Face")
            fields = _source_fields(Settings.from_environment()) | _entry_fields()
            button = gr.Button("提交评分 Submit for scoring", variant="primary")
            receipt = panel("receipt")
        with gr.Column(scale=2, min_width=300):
            queue, timer = panel("queue"), gr.Timer(REFRESH_SECONDS, active=False)

    def on_submit(values: dict[Any, Any], profile: gr.OAuthProfile | None) -> str:
        return submit_form(
            db, {name: values[field] for name, field in fields.items()}, profile.username if profile else None
        )

    refresh = partial(_queue, db)
    sent = button.click(
        on_submit,
        set(fields.values()),
        receipt,
        api_visibility="private",
        concurrency_limit=4,
        show_progress="minimal",
    )
    gr.on([tab.select, timer.tick], refresh, None, [queue, timer], **READING)
    sent.then(refresh, None, [queue, timer], **READING)
