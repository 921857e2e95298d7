"""The Worksheet tab's progress bar, summary and preview, as HTML. A file's text is always escaped."""

from collections.abc import Sequence
from html import escape

from solver.errors import Message, SolverError
from solver.tables.records import RefusedFile
from solver.text import detect_language
from solver.ui.markup import Tone, bilingual, icon, lang, notice
from solver.ui.solve import wording
from solver.ui.solve.wording import Phrase
from solver.worksheet.solving import Outcome, Tally, Worksheet, describe_columns

PREVIEW_ROWS = 100
PREVIEW_CHARACTERS = 400

OPTIONS = Phrase("读取选项", "Reading options")
OPTION_LABELS = {
    "columns.problem": Phrase("题目列", "Problem column"),
    "columns.answer": Phrase("答案列", "Answer column"),
    "sheet": Phrase("工作表", "Sheet"),
    "encoding": Phrase("编码", "Encoding"),
    "delimiter": Phrase("分隔符", "Delimiter"),
    "layout": Phrase("文本格式", "Text layout"),
    "decimal_mark": Phrase("小数点", "Decimal mark"),
}
_INVITATION = Phrase(
    "上传一份题目文件。如果有“答案”列，会逐题核对。其他列原样保留。",
    "Upload a file of problems. An Answer column is checked row by row, and your other columns are kept.",
)
_ROW = Phrase("行", "Row")
_PROBLEM = Phrase("题目", "Problem")
_EXPECTED = Phrase("文件答案", "In the file")
_VERDICTS: dict[bool | None, tuple[Tone, Phrase]] = {
    True: ("good", Phrase("一致", "Agrees")),
    False: ("error", Phrase("不一致", "Differs")),
    None: ("info", Phrase("未核对", "Not checked")),
}

INVITATION_HTML = f'<p class="mwp-invitation">{bilingual(_INVITATION)}</p>'
NO_FILE_HTML = notice("error", bilingual(Phrase("请先选择一个文件。", "Choose a file first.")))
STOPPED_HTML = notice("info", bilingual(Phrase("已停止，没有生成文件。", "Stopped. No file was written.")))


def progress_html(done: int = 0, total: int = 0) -> str:
    if total:
        words, amount = Phrase(f"已完成 {done:,} / {total:,}", "solved"), f'value="{done}" max="{total}"'
    else:
        words, amount = Phrase("正在读取文件…", "Reading the file…"), ""
    return f'<label class="mwp-progress">{bilingual(words)}<progress {amount}></progress></label>'


def refusal_html(error: SolverError) -> str:
    if not isinstance(error, RefusedFile):
        return notice("error", escape(str(error)))
    return notice("error", bilingual(_with_option(error)))


def _with_option(error: RefusedFile) -> Phrase:
    zh, en = error.message.zh, error.message.en
    if label := OPTION_LABELS.get(error.option):
        zh, en = (
            f"{zh}也可以在“{OPTIONS.zh}”中指定“{label.zh}”。",
            f"{en} Or set “{label.en}” under {OPTIONS.en}.",
        )
    return Phrase(zh, en)


def report_html(worksheet: Worksheet, tally: Tally, preview: Sequence[Outcome]) -> str:
    tones: dict[str, Tone] = {"solved": "warning" if tally.refused else "good", "unreadable": "warning"}
    notes = [*worksheet.table.notes, describe_columns(worksheet.table)]
    if tally.rows > len(preview):
        en = f"The first {len(preview)} rows are shown. The download has all {tally.rows:,}."
        notes.append(
            Message("preview", en, f"下面只显示前 {len(preview)} 题，下载的文件包含全部 {tally.rows:,} 题。")
        )
    summary = "".join(notice(tones.get(line.code, "info"), _both(line)) for line in tally.summary())
    small_print = "".join(f'<p class="mwp-small">{_both(note)}</p>' for note in notes if note)
    titles = [_ROW, _PROBLEM, wording.ANSWER, *([_EXPECTED] if worksheet.has_answers else [])]
    head = "".join(f'<th scope="col">{bilingual(title)}</th>' for title in titles)
    body = "".join(_row_html(outcome, worksheet.has_answers) for outcome in preview)
    return (
        f'<div class="mwp-sheet-summary" role="status">{summary}{small_print}</div>'
        f'<table class="mwp-sheet"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def _both(message: Message) -> str:
    return bilingual(Phrase(message.zh, message.en))


def _badge(tone: Tone, words: Phrase) -> str:
    return f'<span class="mwp-confidence mwp-{tone}">{icon(tone)}{bilingual(words)}</span>'


def _shortened(text: str) -> str:
    return escape(text if len(text) <= PREVIEW_CHARACTERS else f"{text[:PREVIEW_CHARACTERS]}…")


def _row_html(outcome: Outcome, has_answers: bool) -> str:
    problem = f"<p {lang(detect_language(outcome.text))}>{_shortened(outcome.text)}</p>"
    answer = "—"
    if solution := outcome.solution:
        doubt = "" if solution.sure else _badge("warning", wording.UNSURE)
        answer = (
            f'<b>{escape(solution.display)}</b>{doubt}<p class="mwp-small">{escape(solution.expression)}</p>'
        )
        problem += "".join(notice("warning", _both(warning)) for warning in solution.warnings)
    if outcome.error:
        problem += notice("error", _both(outcome.error))
    if outcome.answer_fault:
        problem += notice("warning", bilingual(_with_option(outcome.answer_fault)))
    cells = f'<td>{outcome.row.number}</td><td>{problem}</td><td data-title="{wording.ANSWER}">{answer}</td>'
    if has_answers:
        verdict = _badge(*_VERDICTS[outcome.agrees])
        cells += f'<td data-title="{_EXPECTED}"><b>{_shortened(outcome.expected)}</b>{verdict}</td>'
    return f"<tr>{cells}</tr>"
