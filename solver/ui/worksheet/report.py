"""The Worksheet tab's progress bar, summary and rows, as HTML. A file's text is always escaped."""

from collections.abc import Sequence
from html import escape

from solver.errors import Message, SolverError
from solver.solution import Solution
from solver.tables.records import RefusedFile
from solver.text import detect_language
from solver.ui.markup import Tone, bilingual, icon, lang, notice
from solver.ui.solve import wording
from solver.ui.solve.tree_svg import tree_svg
from solver.ui.solve.wording import Phrase
from solver.worksheet.checking import Verdict
from solver.worksheet.results import all_answers
from solver.worksheet.sheet import Worksheet
from solver.worksheet.solving import Outcome, Tally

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
    "上传一份题目文件。如果有“答案”列或参考答案，会逐题核对。其他列原样保留。",
    "Upload a file of problems. An Answer column or a key is checked, and other columns are kept.",
)
_NUMBER = Phrase("题号", "No.")
_WORKING = Phrase("算式树", "Tree")
_PROBLEM = Phrase("题目", "Problem")
_EXPECTED = Phrase("文件答案", "In the file")
_VERDICTS: dict[Verdict | None, tuple[Tone, Phrase]] = {
    "agrees": ("good", Phrase("一致", "Agrees")),
    "rounded": ("good", Phrase("近似一致", "Agrees, rounded")),
    "differs": ("error", Phrase("不一致", "Differs")),
    "could not check": ("warning", Phrase("无法核对", "Could not check")),
    None: ("info", Phrase("没有答案", "No answer")),
}

INVITATION_HTML = f'<p class="mwp-invitation">{bilingual(_INVITATION)}</p>'
NO_FILE_HTML = notice("error", bilingual(Phrase("请先选择一个文件。", "Choose a file first.")))
STOPPED_HTML = notice("info", bilingual(Phrase("已停止，没有生成文件。", "Stopped. No file was written.")))


def progress_html(done: int = 0, total: int = 0) -> str:
    if total:
        words, amount = Phrase(f"已完成 {done:,} / {total:,}", "solved"), f'value="{done}" max="{total}"'
    else:
        words, amount = Phrase("正在排队或读取文件…", "Waiting for a turn, or reading the file…"), ""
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


def summary_html(worksheet: Worksheet, tally: Tally) -> str:
    tones: dict[str, Tone] = {"solved": "warning" if tally.refused else "good", "unchecked": "warning"}
    summary = "".join(notice(tones.get(line.code, "info"), _both(line)) for line in tally.summary())
    summary += "".join(f'<p class="mwp-small">{_both(note)}</p>' for note in worksheet.notes)
    if count := len(worksheet.skipped):
        title = Phrase(f"未当作题目的行：{count:,}", f"Lines not taken as problems: {count:,}")
        lines = "".join(f"<li>{_shortened(line.text)}</li>" for line in worksheet.skipped)
        summary += f'<details class="mwp-small mwp-skipped"><summary>{bilingual(title)}</summary>'
        summary += f"<ul>{lines}</ul></details>"
    return f'<div class="mwp-sheet-summary" role="status">{summary}</div>'


def table_html(rows: Sequence[str], has_answers: bool) -> str:
    titles = [_NUMBER, _PROBLEM, wording.ANSWER, *([_EXPECTED] if has_answers else [])]
    head = "".join(f'<th scope="col">{bilingual(title)}</th>' for title in titles)
    return f'<table class="mwp-sheet"><thead><tr>{head}</tr></thead><tbody>{"".join(rows)}</tbody></table>'


def _both(message: Message) -> str:
    return bilingual(Phrase(message.zh, message.en))


def _badge(tone: Tone, words: Phrase) -> str:
    return f'<span class="mwp-confidence mwp-{tone}">{icon(tone)}{bilingual(words)}</span>'


def _shortened(text: str) -> str:
    return escape(text if len(text) <= PREVIEW_CHARACTERS else f"{text[:PREVIEW_CHARACTERS]}…")


def row_html(outcome: Outcome, has_answers: bool) -> str:
    problem = outcome.problem
    text = f"<p {lang(detect_language(problem.text[:PREVIEW_CHARACTERS]))}>{_shortened(problem.text)}</p>"
    answer = "—"
    if solution := outcome.solution:
        doubt = "" if solution.sure else _badge("warning", wording.UNSURE)
        expressions = "; ".join(part.expression for part in solution.parts)
        answer = (
            f'<b>{escape(all_answers(solution))}</b>{doubt}<p class="mwp-small">{escape(expressions)}</p>'
        )
        text += "".join(notice("warning", _both(warning)) for warning in solution.warnings)
    if outcome.error:
        text += notice("error", _both(outcome.error))
    if outcome.answer_fault:
        text += notice("warning", bilingual(_with_option(outcome.answer_fault)))
    text += _trees_html(solution) if solution else ""
    number = (
        _shortened(problem.number)
        or f'<span class="mwp-small">{bilingual(Phrase("行", f"Row {problem.row}"))}</span>'
    )
    cells = f'<td>{number}</td><td>{text}</td><td data-title="{wording.ANSWER}">{answer}</td>'
    if has_answers:
        verdict = _badge(*_VERDICTS[outcome.verdict])
        cells += f'<td data-title="{_EXPECTED}"><b>{_shortened(problem.expected)}</b>{verdict}</td>'
    return f"<tr>{cells}</tr>"


def _trees_html(solution: Solution) -> str:
    trees = "".join(
        f'<p class="mwp-small">{escape(part.question)}</p>' * (len(solution.parts) > 1)
        + f'<div class="mwp-tree-frame">{tree_svg(part.tree)}</div>'
        for part in solution.parts
    )
    return f'<details><summary class="mwp-small">{bilingual(_WORKING)}</summary>{trees}</details>'
