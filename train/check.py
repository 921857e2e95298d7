"""Takes each recipe through a few steps, a save, a resume and a solve, on this machine and with no network.

A recipe keeps its own layers, decoder and optimizer. A small random encoder and a few sums stand in for what
it would download.
"""

import contextlib
import io
import os
import string
import tempfile
import time
import traceback
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

import click
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertForMaskedLM, PreTrainedTokenizerFast
from transformers.utils import logging

from solver import Solver, SolverError
from solver.cli import warn
from solver.corpora import Problem, Split
from solver.expression import evaluate, parse
from solver.text import detect_language
from train.data.corpus import Corpus
from train.launch import Supplies, deadline_in, launch
from train.loop.folder import RunFolder
from train.loop.hardware import find_hardware, why_no_gpu
from train.recipe import Plan
from train.settings import Recipe

_SUMS = {
    "Ann has {a} pens and buys {b} more. How many has she now?": "{a} + {b}",
    "有{a}个苹果，吃了{b}个，还剩多少个？": "{a} - {b}",
    "{a} boxes hold {b} pens each, and 7 are lost. How many are left?": "{a} * {b} - 7",
    "{a}支笔平均分给{b}人，每人多少支？": "{a} / {b}",
}
_SMALL = (
    "data=sums",
    "dev=sums",
    "epochs=1",
    "evaluations_per_epoch=1",
    "batch_size=8",
    "accumulation_steps=1",
)
_WIDTH = 384  # MiniLM's, which the BiLSTM of the small recipes is made for


class _Sums(Supplies):
    def check(self, recipe: Recipe) -> None:
        """No file is read."""

    def corpus(self, recipe: Recipe, stage: int) -> Corpus:
        problems = [_problem(pattern, 20 + 3 * n, 3 + n % 4) for n in range(7) for pattern in _SUMS]
        return Corpus({"sums": Split(problems[4:], {}, {})}, {"sums": problems[:4]})


def _problem(pattern: str, a: int, b: int) -> Problem:
    text, tree = pattern.format(a=a, b=b), parse(_SUMS[pattern].format(a=a, b=b))
    return Problem(text, text, detect_language(text), evaluate(tree), tree, "sums")


def check_recipes(names: Sequence[str]) -> bool:
    """Prints a line for each recipe. Returns whether all passed."""
    hardware = find_hardware(Recipe.model_construct())
    click.echo(f"Checking on {hardware.name}, in {hardware.precision}.")
    if hardware.device == "cpu":
        warn(f"This says nothing about a GPU: {why_no_gpu()}.")
    logging.disable_progress_bar()
    passed = 0
    with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, MWP_CACHE_DIR=scratch):
        encoder = _write_encoder(Path(scratch, "encoder"))
        for number, name in enumerate(names):
            began, done, said = time.monotonic(), list[str](), io.StringIO()
            try:
                with contextlib.redirect_stderr(said):
                    _try(name, encoder, Path(scratch, str(number)), hardware.device, done)
                passed, verdict = passed + 1, "passed"
            except Exception as error:  # whatever a library raises on this device is the finding
                click.echo(said.getvalue() + traceback.format_exc(), err=True)
                verdict = f"FAILED ({type(error).__name__}: {str(error).partition(chr(10))[0]}) after"
            click.echo(
                f"{name:13} {verdict} {', '.join(done) or 'nothing'} ({time.monotonic() - began:.0f} s)"
            )
    click.echo(f"{passed} of {len(names)} recipes passed.")
    return passed == len(names)


def _try(name: str, encoder: Path, out: Path, device: str, done: list[str]) -> None:
    plan = Plan(name)
    changes = [*_SMALL, f"encoder={encoder}", "encoder_layers=0", "common_words_from=", "encoder_from="]
    if plan.stages[0].start_from:  # any checkpoint serves, and this one comes without a download
        start = out.with_suffix(".start")
        launch("permissive", start, [*changes, "quantity_token=8"], deadline=deadline_in(0), supplies=_Sums())
        changes = [*_SMALL, f"start_from={start}"]
    elif plan.stages[0].quantity_token:
        changes.append("quantity_token=8")
    launch(name, out, changes, deadline=deadline_in(0), supplies=_Sums())
    done.append("step")
    if not (RunFolder(out).stage(plan.first) if plan.staged else RunFolder(out)).resume_point():
        raise SolverError("No resume point was saved.")
    done.append("save")
    if not launch(name, out, resume=True, supplies=_Sums()).finished:
        raise SolverError("The resumed run did not finish.")
    done.append("resume")
    if plan.stages[-1].objective == "solve":
        texts = [_problem(pattern, 12, 4).text for pattern in _SUMS]
        for place in dict.fromkeys([device, "cpu"]):
            results = Solver.from_pretrained(out, device=place).solve_batch(texts, model_only=True)
            if all(isinstance(result, SolverError) for result in results):
                raise SolverError(f"On {place}, nothing was answered: {results[0]}")
        done.append("solve")


def _write_encoder(folder: Path) -> Path:
    special = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep", "mask")}
    letters = sorted({*string.printable.strip(), *"".join(_SUMS).replace(" ", "")})
    pieces = [*special.values(), *letters, *(f"##{letter}" for letter in letters)]
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=_WIDTH, intermediate_size=_WIDTH, num_hidden_layers=1
    )
    BertForMaskedLM(config).save_pretrained(folder)
    return folder
