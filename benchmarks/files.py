"""What files cost: python -m benchmarks.files [--rows 500 --rows 5000]

Without --rows, files made to stall the reader are opened, and each must be read or refused within 3 s of
processor time and 300 MB. With it, worksheets of ordinary problems are solved whole.
Each file gets a process of its own. Runs on Linux.
"""

import io
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice, repeat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import click

MOST_SECONDS, MOST_MEGABYTES = 3, 300
ADDRESS_SPACE = 2 * 2**30  # so that a reader that fails here does not take the machine with it
STORY = "Mia has {} shells and finds 7 more. How many shells does she have?"
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
POINTER = '<row><c t="s"><v>0</v></c></row>'

# Its last line is the outcome and its own use of the machine, with that of any process that it started.
MEASURED = """
import json, resource, sys
from pathlib import Path
from solver import Solver, SolverError
from solver.tables import ReadOptions
from solver.worksheet.reading import open_worksheet
from solver.worksheet.results import save_results
from solver.worksheet.solving import solve_worksheet
try:
    worksheet = open_worksheet(Path(sys.argv[1]), ReadOptions())
    outcome = f"read {len(worksheet.problems):,} problems"
    if sys.argv[2:]:
        outcomes = solve_worksheet(worksheet, Solver.from_pretrained())
        outcome = f"solved {sum(1 for _ in save_results(worksheet, outcomes, Path(sys.argv[2]))):,} problems"
except SolverError as error:
    outcome = f"refused: {error.message.code}"
used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
seconds = sum(use.ru_utime + use.ru_stime for use in used)
print(json.dumps([outcome, seconds, sum(use.ru_maxrss for use in used) / 1024]))
"""


def with_parts(archive: io.BytesIO, parts: dict[str, Iterable[str]]) -> bytes:
    changed = io.BytesIO()
    with ZipFile(archive) as old, ZipFile(changed, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                for chunk in (text.encode() for text in parts[name]) if name in parts else [old.read(name)]:
                    part.write(chunk)
    return changed.getvalue()


def workbook(rows: Iterable[str], string: Iterable[str] = ("<t>a</t>",)) -> bytes:
    from xlsxwriter import Workbook

    with Workbook(plain := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write(0, 0, "a")
    sheet = [f"<worksheet {MAIN}><sheetData>", *rows, "</sheetData></worksheet>"]
    return with_parts(plain, {SHEET: sheet, STRINGS: [f"<sst {MAIN}><si>", *string, "</si></sst>"]})


def word_file(body: Iterable[str]) -> bytes:
    import docx
    from docx.oxml.ns import nsdecls

    docx.Document().save(plain := io.BytesIO())
    document = [f"<w:document {nsdecls('w')}><w:body>", *body, "</w:body></w:document>"]
    return with_parts(plain, {"word/document.xml": document})


def numbered(pattern: str, count: int) -> str:
    return "".join(pattern.replace("{}", str(number)) for number in range(1, count + 1))


FILES: dict[str, Callable[[], str | bytes]] = {
    "stray quotes.csv": lambda: "Question,Answer\n" + 'a","b\n' * 8000,
    "more stray quotes.csv": lambda: "Question,Answer\n" + 'a","b\n' * 45_000,
    "a million lines.txt": lambda: "1. a 3\n" + "and 4\n" * 1_000_000,
    "commas.csv": lambda: "," * 19_000_000,
    "empty lists.json": lambda: "[" + "[]," * 6_300_000 + "[]]",
    "24 million runs.xlsx": lambda: workbook([POINTER], repeat("<r/>" * 100_000, 240)),
    "empty cells.xlsx": lambda: workbook(repeat(f"<row>{'<c/>' * 16_000}</row>", 1500)),
    "one long string.xlsx": lambda: workbook(repeat(POINTER, 2000), ["<t>", "a" * 2**20, "</t>"]),
    "two far corners.xlsx": lambda: workbook([POINTER, '<row r="900000"><c r="CV900000"><v>1</v></c></row>']),
    "many cells.xlsx": lambda: workbook(repeat(f"<row>{'<c><v>1.5</v></c>' * 90}</row>", 9000)),
    "empty paragraphs.docx": lambda: word_file(repeat("<w:p/>" * 100_000, 90)),
    "one long line.txt": lambda: "1 " * 9_500_000 + "😀",
    "long lines.txt": lambda: numbered("{}. " + "1 and 2, " * 260 + "\n", 420),
    "one long problem.txt": lambda: "1. a 3\n" + numbered("and {}\n", 9900),
    "parts without end.txt": lambda: "1. Ann has 3.\n" + numbered("({}) She has {}.\n", 9900),
    "a long key.txt": lambda: numbered("{}. {}+5=\n", 4900) + "Answer key\n" + numbered("{}. {}\n", 4900),
    "short cells.csv": lambda: "Question\n" + numbered("{}" + ",a" * 190 + "\n", 9900),
    "many keys.jsonl": lambda: numbered('{"text":"a",' + numbered('"k{}":1,', 18) + '"n":{}}\n', 9900),
    "the most problems.txt": lambda: numbered(f"{{}}. {STORY}\nAnswer: {{}}\n", 5000),
    "the most problems.csv": lambda: "No.,Question,Answer\n" + numbered(f"{{}},{STORY},{{}}\n", 10_000),
}


def write_file(path: Path) -> None:
    content = FILES[path.name]()
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


def write_ordinary(path: Path, count: int) -> None:
    from solver.corpora import load_split
    from solver.tables import write_table

    languages = (load_split(name, "dev").problems for name in ("math23k", "math23k-en"))
    problems = cycle(problem for pair in zip(*languages, strict=False) for problem in pair)
    write_table(path, ["Question", "Answer"], ([p.text, p.answer] for p in islice(problems, count)))


def measure(path: Path, out: Path | None = None) -> bool:
    """Prints a line of the table, and says whether the file kept within the bounds."""
    cap = None if out else lambda: resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    command = [sys.executable, "-c", MEASURED, *map(str, filter(None, [path, out]))]
    start = time.perf_counter()
    ended = subprocess.run(command, stdout=subprocess.PIPE, check=True, preexec_fn=cap)
    wall = time.perf_counter() - start
    outcome, seconds, megabytes = json.loads(ended.stdout.splitlines()[-1])
    size = f"{path.stat().st_size / 1000:,.0f} kB"
    click.echo(f"| {path.name} | {size} | {outcome} | {seconds:.1f} | {wall:.1f} | {megabytes:.0f} |")
    return seconds <= MOST_SECONDS and megabytes <= MOST_MEGABYTES


@click.command()
@click.option("--rows", type=int, multiple=True, help="Solve a worksheet of this many ordinary problems.")
@click.option("--only", default="", help="Only the files whose names hold this text.")
def main(rows: tuple[int, ...], only: str) -> None:
    click.echo("| File | Size | Outcome | CPU (s) | Wall (s) | Peak (MB) |\n|---|---|---|---|---|---|")
    slow = []
    # Another process makes the files: a child's peak memory starts from that of its parent.
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as maker:
        for count in rows:
            maker.submit(write_ordinary, path := Path(folder, f"{count} rows.csv"), count).result()
            measure(path, Path(folder, "solved.xlsx"))
        for name in (name for name in FILES if only in name and not rows):
            maker.submit(write_file, path := Path(folder, name)).result()
            slow += [] if measure(path) else [name]
    if slow:
        raise click.ClickException(f"Past {MOST_SECONDS} s or {MOST_MEGABYTES} MB: {', '.join(slow)}.")


if __name__ == "__main__":
    main()
