"""Word files, built with python-docx and with the XML that Word writes."""

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.tables.samples import EGGS, HEADER, PROBLEMS, ROPE, ROWS, SHELLS, sheet_of

NAMESPACES = nsdecls("w", "m")
HALF = "<m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>"
HALF += "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"


@pytest.fixture
def document():
    return docx.Document()


def read(document, folder):
    document.save(folder / "a.docx")
    return [(row.number, row.text, row.expected) for row in sheet_of(folder / "a.docx").problems]


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add_xml(document, content):
    document.add_paragraph()._p.addprevious(parse_xml(f"<w:p {NAMESPACES}>{content}</w:p>"))


def add_table(document, rows):
    table = document.add_table(0, len(rows[0]))
    for row in rows:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = str(value)


def test_numbers_from_a_style_and_a_key(document, tmp_path):
    document.add_heading("Sums up to 2000, with 3 stories", 0)
    for text in PROBLEMS:
        document.add_paragraph(text, style="List Number")
        document.add_paragraph("")
    document.add_heading("Answers")
    add_table(document, [["题号", 1, 2, 3], ["答案", 19, 3.5, 1750]])
    assert read(document, tmp_path) == [("1", SHELLS, "19"), ("2", ROPE, "3.5"), ("3", EGGS, "1750")]


def test_levels_a_start_and_a_restart(document, tmp_path):
    shapes = [(4, "decimal", "%1、"), (1, "lowerLetter", "(%2)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for level, (start, form, text) in enumerate(shapes)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = document.part.numbering_part.element
    numbering.append(parse_xml(f'<w:abstractNum {NAMESPACES} w:abstractNumId="90">{levels}</w:abstractNum>'))
    for name, override in (91, ""), (92, restart):
        numbering.append(
            parse_xml(f'<w:num {NAMESPACES} w:numId="{name}"><w:abstractNumId w:val="90"/>{override}</w:num>')
        )
    lines = [(91, 0, "A rug is 4 m by 3 m."), (91, 1, "What is its area?"), (91, 1, "And its perimeter?")]
    for name, level, text in [*lines, (91, 0, ROPE), (92, 0, SHELLS), (92, 0, EGGS)]:
        add_xml(
            document,
            f'<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{name}"/></w:numPr></w:pPr>'
            + run(text),
        )
    rug = "A rug is 4 m by 3 m. (a) What is its area? (b) And its perimeter?"
    assert read(document, tmp_path) == [("4", rug, ""), ("5", ROPE, ""), ("1", SHELLS, ""), ("2", EGGS, "")]


FIELD = '<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>eq \\f(3,</w:instrText></w:r>'
FIELD += '<w:r><w:instrText>4)</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("What is ") + HALF + run(" of 8?"), "What is 1/2 of 8?"),
        (run("What is 3") + HALF + run(" times 8?"), "What is 3 1/2 times 8?"),
        (run("12÷") + HALF + run("="), "12÷(1/2)="),
        (run("8米的") + FIELD + run("是多少米？"), "8米的3/4是多少米？"),
        (run("What is 5") + run("2", '<w:vertAlign w:val="superscript"/>') + run(" + 1?"), "What is 5² + 1?"),
        (
            run("What is 1") + f"<w:del>{run('9')}</w:del><w:ins>{run('2')}</w:ins>" + run(" + 1?"),
            "What is 12 + 1?",
        ),
        (
            run("3")
            + '<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>'
            + run("4=")
            + run("   ", '<w:u w:val="single"/>'),
            "3×4=____",
        ),
    ],
    ids=["fraction", "mixed", "divisor", "field", "power", "tracked", "symbol"],
)
def test_mathematics_as_word_stores_it(document, tmp_path, content, text):
    add_xml(document, content)
    assert read(document, tmp_path) == [("", text, "")]


def test_an_equation_that_is_a_picture_is_not_solved_without_it(document, tmp_path):
    add_xml(document, run("Ann eats 2 and ") + "<w:r><w:object/></w:r>" + run(" of 8 pies. How many?"))
    read(document, tmp_path)
    assert sheet_of(tmp_path / "a.docx").problems[0].fault.code == "damaged-text"


@pytest.mark.parametrize("header", [[HEADER], []])
@pytest.mark.parametrize("below", [[], [("4", SHELLS, "")]])
def test_a_table_of_problems(document, tmp_path, header, below):
    document.add_paragraph("Week 5 homework")
    add_table(document, [*header, *ROWS])
    for number, text, _ in below:
        document.add_paragraph(f"{number}. {text}")
    assert read(document, tmp_path) == [*(tuple(map(str, row)) for row in ROWS), *below]


def test_a_table_that_only_arranges_sums(document, tmp_path):
    add_table(
        document, [["Name:", "", "Date:", ""], ["1.", "3+5=", "2.", "7-2="], ["3.", "6×4=", "4.", "8÷2="]]
    )
    assert [row[:2] for row in read(document, tmp_path)] == [
        ("1", "3+5="),
        ("2", "7-2="),
        ("3", "6×4="),
        ("4", "8÷2="),
    ]
