"""The Submit tab. Its form takes a Hub id or an upload, and has no way to name a path on the server."""

import json
from functools import partial
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from leaderboard import suites
from leaderboard.entry import DEFAULT_PROMPT, MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from leaderboard.errors import RefusedSubmission, message_of
from leaderboard.intake.submission import Submission, submit
from leaderboard.queue import jobs
from leaderboard.settings import Settings, on_space
from leaderboard.storage import files, own_sets, store
from leaderboard.storage.database import connect
from leaderboard.ui.parts import (
    READING,
    TRACK_NAMES,
    download,
    download_panel,
    durability_notice,
    panel,
    suite_choices,
    told,
)
from leaderboard.ui.queue_view import own_html, queue_html, receipt_html
from leaderboard.ui.visitor import KEY_SCRIPT, Visitor
from solver.errors import Message, SolverError

REFRESH_SECONDS = 2
ENDED_SHOWN = 10
SOURCES = [
    ("Hub 模型 Hub model", "hub_id"),
    ("压缩包 Zip", "archive"),
    ("预测文件 Predictions", "predictions"),
]

_WITHDRAW_SCRIPT = """element.addEventListener("click", (event) => {
  const id = event.target.closest("button[data-id]")?.dataset.id;
  const question = "撤回后，条目及其成绩将被删除。Withdraw this entry? Its results are deleted.";
  if (id && confirm(question)) trigger("select", {index: 0, value: id});
});"""

Form = dict[str, Any]


class Receipt(NamedTuple):
    entry_id: str
    said: list[Message]


def submit_form(db: Path, form: Form, visitor: Visitor) -> tuple[str, Receipt | None]:
    said: list[Message] = []

    def tell(message: Message) -> None:
        if message.code == "database-busy":  # of use only now
            gr.Warning(escape(f"{message.zh} {message.en}"))
        else:
            said.append(message)

    try:
        entry = submit(db, _submission(form, visitor), tell)
    except SolverError as error:
        return told("error", message_of(error)), None
    with connect(db) as database:
        return receipt_html(entry, said, own_sets.catalogue(database)), Receipt(entry.id, said)


def withdraw(db: Path, entry_id: object, visitor: Visitor) -> None:
    with connect(db) as database:
        if any(entry.id == entry_id for entry in visitor.entries(database)):
            store.erase(database, str(entry_id))
            files.sweep(database, db)


def _submission(form: Form, visitor: Visitor) -> Submission:
    source, submitter = form["source"], visitor.submitter(form.get("submitter"))
    if not form.get(source) and source == "hub_id":
        raise RefusedSubmission("no-hub-id", "Give the model's Hub id.", "请填写模型在 Hub 上的名称。")
    if not form.get(source):
        raise RefusedSubmission("no-file", "Choose a file to upload.", "请选择要上传的文件。")
    if source != "predictions" and not form.get("suites"):
        raise RefusedSubmission("no-suite", "Choose at least one suite.", "请至少选择一组测试集。")
    counts: Form = {name: int(form.get(name) or 0) for name in ("shots", "limit") if source != "predictions"}
    texts: Form = {name: form.get(name) or "" for name in ("name", "description", "training_data", "prompt")}
    given: Form = {source: str(form[source]) if source == "hub_id" else Path(form[source])}
    return Submission(
        **texts,
        **given,
        **counts,
        submitter=submitter,
        owner=visitor.owner,
        sets=() if source == "predictions" else form["suites"],
        max_new_tokens=int(form.get("max_new_tokens") or 0) or None,
        chat_template=form.get("chat_template", True),
        track=form.get("track") or None,
        seen_sets=form.get("seen_sets") or (),
        parameters=round(form["millions"] * 1e6) if form.get("millions") else None,
    )


def _refreshed(db: Path, receipt: Receipt | None, visitor: Visitor) -> tuple[Any, ...]:
    """The receipt, the visitor's entries, the queue and the timer, which runs only while something waits."""
    with connect(db) as database:
        waiting, ended = jobs.waiting(database), jobs.recently_ended(database, ENDED_SHOWN)
        catalogue = own_sets.catalogue(database)
        return (
            receipt_html(store.get(database, receipt.entry_id), receipt.said, catalogue)
            if receipt
            else gr.skip(),
            own_html(visitor.entries(database)),
            durability_notice(db) + queue_html(waiting, ended, catalogue),
            gr.Timer(active=bool(waiting)),
        )


def _set_names(db: Path) -> list[str]:
    with connect(db) as database:
        return list(own_sets.catalogue(database).names)


def _problems(db: Path) -> str:
    with connect(db) as database:
        catalogue = own_sets.catalogue(database)
        loaded, missing = catalogue.load_available(catalogue.names)
    if missing:
        gr.Warning(escape(f"未包含 Left out: {', '.join(missing)}. {next(iter(missing.values()))}"))
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in suites.problem_rows(loaded.values()))
    return download("problems.jsonl", lambda path: path.write_text("".join(lines), encoding="utf-8"))


def _source_fields(db: Path, settings: Settings) -> Form:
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
            label="预测 Rows of id, and prediction, output or expression", height=150, elem_id="predictions"
        )
        with gr.Row(elem_classes="lb-actions"):
            button = gr.Button("下载题目 Download the problems", size="sm")
        button.click(partial(_problems, db), None, download_panel(), **READING)
        fields["millions"] = gr.Number(
            None, label="参数量（百万）Parameters, in millions", info="0 if unknown.", minimum=0, maximum=1e8
        )
    with gr.Column(elem_classes="lb-group") as model:
        offered = suite_choices(db)
        fields["suites"] = gr.CheckboxGroup(
            offered, value=[name for _, name in offered], label="测试集 Suites"
        )
        fields["limit"] = gr.Number(
            0,
            label="试跑题数 Problems a set, for a trial",
            info="0 for all. A trial is not ranked.",
            precision=0,
        )
        with gr.Accordion("语言模型设置 For a language model", open=False):
            fields["prompt"] = gr.Textbox(DEFAULT_PROMPT, label="提示模板 Prompt template", lines=3)
            fields["chat_template"] = gr.Checkbox(True, label="使用对话模板 Use its chat template, if any")
            fields["shots"] = gr.Number(0, label="示例数 Worked examples", precision=0)
            fields["max_new_tokens"] = gr.Number(
                0, label="生成长度 New tokens, at most", info="0 for the default.", precision=0
            )

    def reveal(source: str) -> list[Any]:
        shown = [source == name for _, name in SOURCES] + [source != "predictions"]
        return [gr.update(visible=visible) for visible in shown]

    fields["source"].change(reveal, fields["source"], [hub, archive, predictions, model], **READING)
    return fields


def _entry_fields(db: Path) -> Form:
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
            _set_names(db),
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
            fields = _source_fields(db, Settings.from_environment()) | _entry_fields(db)
            button = gr.Button("提交评分 Submit for scoring", variant="primary")
            receipt, followed = panel("receipt", script=KEY_SCRIPT), gr.State()
        with gr.Column(scale=2, min_width=300):
            queue, timer = panel("queue"), gr.Timer(REFRESH_SECONDS, active=False)
            own = panel("own-entries", script=_WITHDRAW_SCRIPT)

    def on_submit(
        values: dict[Any, Any], request: gr.Request, profile: gr.OAuthProfile | None
    ) -> tuple[Any, ...]:
        return submit_form(
            db, {name: values[field] for name, field in fields.items()}, Visitor.of(request, profile)
        )

    def refresh(
        last: Receipt | None, request: gr.Request, profile: gr.OAuthProfile | None
    ) -> tuple[Any, ...]:
        return _refreshed(db, last, Visitor.of(request, profile))

    def on_withdraw(chosen: gr.SelectData, request: gr.Request, profile: gr.OAuthProfile | None) -> None:
        withdraw(db, chosen.value, Visitor.of(request, profile))

    def offer_sets() -> list[Any]:
        return [gr.update(choices=suite_choices(db)), gr.update(choices=_set_names(db))]

    sent = button.click(
        on_submit,
        set(fields.values()),
        [receipt, followed],
        api_visibility="private",
        concurrency_limit=4,
        show_progress="minimal",
    )
    withdrawn = own.select(on_withdraw, None, None, **READING)  # type: ignore[attr-defined]
    live = [receipt, own, queue, timer]
    gr.on([tab.select, timer.tick], refresh, followed, live, **READING)
    for event in sent, withdrawn:
        event.then(refresh, followed, live, **READING)
    tab.select(offer_sets, None, [fields["suites"], fields["seen_sets"]], **READING)
