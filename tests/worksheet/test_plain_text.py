import pytest

from tests.tables.samples import EGGS, PROBLEMS, ROPE, SHELLS, column, save, sheet_of

WRAPPED = [text.replace(". How", ".\n   How").replace("段，", "段，\n") for text in PROBLEMS]


def read(folder, text, **options):
    return column(save(folder, "a.txt", text), **options)


@pytest.mark.parametrize("gap", ["\n", "\n\n", "  \n \n\n"])
def test_one_problem_a_line(tmp_path, gap):
    assert read(tmp_path, gap.join(PROBLEMS)) == PROBLEMS


def test_a_line_that_is_no_problem_keeps_its_place(tmp_path):
    lines = [SHELLS, "no number here", "1.5千克糖分成3份，每份多少千克？"]
    assert read(tmp_path, "\n".join(lines)) == lines


@pytest.mark.parametrize(
    "style", ["{}. ", "{}.", "{}、", "{})\t", "({}) ", "（{}）", "Q{}: ", "Problem {}\n", "第{}题 "]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_numbered_problems_run_over_several_lines(tmp_path, style, gap):
    path = save(tmp_path, "a.txt", gap.join(style.format(n) + text for n, text in enumerate(WRAPPED, 1)))
    assert [row.cells for row in sheet_of(path).problems] == [("1", SHELLS), ("2", ROPE), ("3", EGGS)]


def test_headings_and_blanks_to_fill_are_not_problems(tmp_path):
    top = "三年级 第5周\nShow your work.\n一、解决问题"
    text = f"{top}\n1. {ROPE}\n答：______米。\n\nPart B\n1. {SHELLS}\n________\n"
    path = save(tmp_path, "a.txt", text)
    assert column(path) == [ROPE, SHELLS]
    assert [line.text for line in sheet_of(path).skipped] == [*top.split("\n"), "Part B"]


def test_a_decimal_is_told_from_a_number_before_a_digit(tmp_path):
    text = "1.一袋米重\n2.5千克，4袋重多少千克？\n2.5个人分20个梨，每人几个？\n"
    assert read(tmp_path, text) == ["一袋米重2.5千克，4袋重多少千克？", "5个人分20个梨，每人几个？"]


def test_parts_of_a_problem_stay_with_it(tmp_path):
    text = f"1. Ann has 8 pens.\n(1) How many is half?\n(2) How many is double?\n2. {SHELLS}"
    assert read(tmp_path, text) == ["Ann has 8 pens. (1) How many is half? (2) How many is double?", SHELLS]


def test_an_answer_line_becomes_the_answer(tmp_path):
    path = save(tmp_path, "a.txt", f"1. {SHELLS}\nAnswer: 19\n2. {ROPE}\n答案：3.5米\n3. {EGGS}")
    assert (column(path), column(path, "answer")) == (PROBLEMS, ["19", "3.5米", ""])


def test_paragraphs_are_recognised_and_the_layout_can_be_overruled(tmp_path):
    assert read(tmp_path, "\n\n".join(WRAPPED)) == PROBLEMS
    assert len(read(tmp_path, "\n\n".join(WRAPPED), layout="lines")) == 6
    assert read(tmp_path, WRAPPED[0], layout="paragraphs") == [SHELLS]


def test_excels_unicode_text_is_a_table(tmp_path):
    path = save(tmp_path, "a.txt", f"{SHELLS}\t19\r\n{ROPE}\t3.5\r\n", "utf-16")
    assert [row.cells for row in sheet_of(path).problems] == [(SHELLS, "19"), (ROPE, "3.5")]
