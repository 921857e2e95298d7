"""The papers' experiments, cut down for a CPU: python -m benchmarks.short_runs DIR [RUN ...]

Trains into DIR, and goes on where it stopped. Figures go to benchmarks/results/short_runs.json, and each
solver's predictions on the paper suite to leaderboard/shipped/.
"""

import contextlib
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import click
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from benchmarks import constants
from solver import find_quantities
from solver.corpora import Problem, load_split
from solver.errors import ExpressionError
from solver.expression import Number, evaluate, from_prefix, is_right, walk
from train.loop.folder import RunFolder
from train.output.history import read_any_config

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks/results/short_runs.json"


class Run(NamedTuple):
    recipe: str
    settings: str
    description: str = ""  # for the leaderboard; a run without one stays off it


_BRIEF = "train_size=5000 epochs=1 batch_size=16 warmup_share=0.1 dev_size=500"
# In 300 steps of AdamW, the new BiLSTM and decoder learn little more than the commonest expression.
_FASTER = f"{_BRIEF} optimizer=shampoo learning_rate=2e-3 decay_share=0.6 encoder_learning_rate=3e-5"
_ONE_PASS = "One pass over 5,000 problems on a CPU. Far below what the full recipe reaches."
_TOP_LAYERS = "frozen=true encoder_learning_rate=1.5e-4 warmup_share=0.04 decay_share=0.8"
_COPY = "decoder=copy marks_used=false operators=+,-,*,/ choose_by=tree epochs=3 max_nodes=61 dev_size=500"
_THREE_PASSES = "The compact encoder with the copy decoder, three epochs on a CPU."
_APE = "data={math23k=1,ape-clean-small=3} dev=ape-clean-small constants=1,3.14 choose_by=tree epochs=2"
RUNS = {
    "mbert-zh": Run("mbert-zh", _FASTER, _ONE_PASS),
    "mbert-en": Run("mbert-en", _FASTER, _ONE_PASS),
    "mbert-xl": Run(
        "mbert-xl",
        f"{_TOP_LAYERS} thawed_layers=2 epochs=6 batch_size=32 optimizer=shampoo learning_rate=1.5e-3 "
        "weight_decay=0.03 dropout=0.1 dev_size=500",
        "Six passes over Math23K and MathQA on a CPU, with mBERT's lower ten layers frozen.",
    ),
    "xlmr-xl": Run("xlmr-xl", _FASTER, _ONE_PASS),
    "mlm": Run("mwp-bert-mlm", "data=ape-clean-small train_size=1000 epochs=1 batch_size=16 dev_size=100"),
    "mwp-bert": Run(
        "mwp-bert",
        f"{_TOP_LAYERS} thawed_layers=4 epochs=9 learning_rate=4e-4 halve_every=0 dropout=0.1",
        "Nine passes over Math23K on a CPU, with BERT's lower eight layers frozen and no MLM stage.",
    ),
    "copy-zh": Run("compact", f"{_COPY} data=math23k", _THREE_PASSES),
    "copy-en": Run("compact", f"{_COPY} data=mathqa", _THREE_PASSES),
    "copy-xl": Run("compact", f"{_COPY} data=math23k,mathqa", _THREE_PASSES),
    "prompts-on": Run("compact", _APE),
    "prompts-off": Run("compact", f"{_APE} prompts=false"),
}


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", *map(str, arguments)], check=True, cwd=ROOT)


def train(run: Run, out: Path) -> None:
    settings = run.settings.split()
    options = ["--resume"] if RunFolder(out).record() else [f"--set={setting}" for setting in settings]
    python("train", "run", run.recipe, "--out", out, *options)


def ship(name: str, run: Run, out: Path) -> None:
    db, entry = ("--db", out.parent / "board.db"), f"{name} (short run)"
    about = "--label", "short CPU run", "--description", run.description
    python("leaderboard", "submit", out, "--name", entry, "--sets", "paper", *about, *db)
    python("leaderboard", "export", entry, "--out", ROOT / f"leaderboard/shipped/{name}.json.gz", *db)


def pattern(problem: Problem) -> tuple[str | int | Number, ...]:
    """The expression in prefix order, with each quantity's place in the text for its value."""
    places = {q.value: n for n, q in reversed(list(enumerate(find_quantities(problem.text))))}
    return tuple(
        places.get(node.value, node) if isinstance(node, Number) else node.operator
        for node in (walk(problem.expression) if problem.expression else ())
    )


def commonest_expression_score(source: str) -> dict[str, int]:
    """On the whole dev split, of always guessing the training split's commonest expression."""
    [(guess, _)] = Counter(map(pattern, load_split(source, "train").problems)).most_common(1)
    dev, correct = load_split(source, "dev").problems, 0
    for problem in dev:
        numbers = [Number(quantity.value) for quantity in find_quantities(problem.text)]
        with contextlib.suppress(IndexError, ExpressionError):
            tree = from_prefix(numbers[part] if isinstance(part, int) else part for part in guess)
            correct += is_right(evaluate(tree), problem.answer)
    return {"total": len(dev), "correct": correct}


def dev_curves(out: Path, names: list[str]) -> dict[str, list[float]]:
    """Each dev set's accuracy after each epoch."""
    events = EventAccumulator(str(RunFolder(out).curves)).Reload()
    # A resumed run may repeat an evaluation.
    by_step = {name: {e.step: round(e.value, 1) for e in events.Scalars(f"eval/{name}")} for name in names}
    return {name: list(values.values()) for name, values in by_step.items()}


def record(name: str, figures: dict[str, Any]) -> None:
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    RESULTS.parent.mkdir(exist_ok=True)
    RESULTS.write_text(json.dumps(results | {name: figures}, indent=1, sort_keys=True) + "\n")


@click.command(help=__doc__)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(["baseline", *RUNS]))
def main(folder: Path, names: tuple[str, ...]) -> None:
    for name in names or ("baseline", *RUNS):
        if name == "baseline":
            record(name, {source: commonest_expression_score(source) for source in ("math23k", "mathqa")})
            continue
        run, out = RUNS[name], folder / name
        train(run, out)
        figures = {"dev": read_any_config(out)["training"]["dev"]}
        if _TOP_LAYERS in run.settings:
            figures["curves"] = dev_curves(out, list(figures["dev"]))
        if name.startswith("prompts-"):
            figures[constants.TEST_SET] = {
                need: {"total": len(marks), "correct": sum(marks)}
                for need, marks in constants.marks_by_need(out).items()
            }
        record(name, figures)
        if run.description:
            ship(name, run, out)


if __name__ == "__main__":
    main()
