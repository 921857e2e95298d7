"""The model card, made from config.json alone."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData

from solver.checkpoint.folder import CARD_FILE, CONFIG_FILE
from solver.checkpoint.hub import split_revision
from solver.checkpoint.schema import MODEL_TYPE
from solver.corpora import SOURCES
from solver.errors import CheckpointError
from solver.paths import write_atomically
from train.data.made import SCHOOL_DEV
from train.data.own_problems import HUB_PREFIX
from train.output import licences
from train.output.history import comparison_rows, percent, read_any_config
from train.settings import Recipe

Record = Mapping[str, Any]

_SCHOOL_SETS = ("asdiv", "mawps", "stories")
_DECODERS = {
    "tree": "a tree decoder, which writes the expression from its last operation down",
    "copy": "a copy decoder, which writes the expression in prefix order and copies numbers from the text",
    "step": "a step decoder, which builds the expression one operation at a time and sees each step's value",
}
_LANGUAGES = {"zh": "Chinese", "en": "English"}
_USAGE = """```python
from solver import Solver  # from the package mwp-solver

solver = Solver.from_pretrained("user/name")  # this repository, or its folder
solution = solver.solve("{text}")
print(solution.expression, solution.answer, solution.confidence)
```"""
_EXAMPLES = {
    "zh": "每盒有6支笔，4盒一共有多少支？",
    "en": "A box holds 6 pens. How many pens are in 4 boxes?",
}


def write_card(folder: Path) -> None:
    write_atomically(folder / CARD_FILE, card_for(folder).encode())


def card_for(folder: Path) -> str:
    config = read_any_config(folder)
    try:
        return "\n\n".join(_blocks(config)) + "\n"
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise CheckpointError(f"{folder / CONFIG_FILE} has a damaged training record: {error!r}.") from error


def _blocks(config: Record) -> Iterator[str]:
    run = config["training"]
    stages = [*run.get("earlier_stages", []), run]
    languages = _languages(stages)
    yield f"---\n{_metadata(config, stages, languages)}\n---"
    yield f"# {_text(run.get('recipe', MODEL_TYPE))}"
    if config["model_type"] == MODEL_TYPE:
        in_words = " or ".join(_LANGUAGES[language] for language in languages)
        yield (
            f"Turns a math word problem{f' in {in_words}' if languages else ''} into an arithmetic "
            f"expression, whose exact value is the answer. {_architecture(config, stages)}"
        )
        yield _USAGE.format(text=_EXAMPLES[languages[0] if languages else "en"])
    else:
        yield (
            "An encoder trained further as a masked language model on math word problems. It solves nothing "
            "by itself: `python -m train run mwp-bert --set encoder=user/name --out DIR` starts from it."
        )
    yield "## Limits"
    yield "\n".join(f"- {limit}" for limit in _limits(config))
    yield "## What its data allows"
    yield from map(_text, licences.statements(run.get("data", [])))
    yield from _stage(run, "##")
    if files := {file: sha for facts in run.get("sets", {}).values() for file, sha in facts["files"].items()}:
        yield "## Data files"
        yield f"<details><summary>{len(files):,} with their hashes</summary>"
        yield _table(("File", "Git blob hash"), sorted(files.items()))
        yield "</details>"
    for number, stage in enumerate(stages[:-1], 1):
        yield f"## Earlier stage {number}: {_text(stage.get('recipe', 'unknown'))}"
        yield from _stage(stage, "###")


def _languages(stages: list[Record]) -> list[str]:
    found = set()
    for stage in stages:
        for name, facts in stage.get("sets", {}).items():
            found |= set(
                facts.get("languages") or ([SOURCES[name].language] if name in SOURCES else _LANGUAGES)
            )
    return [language for language in _LANGUAGES if language in found]


def _base_model(stages: list[Record]) -> str:
    return stages[0].get("settings", {}).get("encoder", "")


def _metadata(config: Record, stages: list[Record], languages: list[str]) -> str:
    run, solves = stages[-1], config["model_type"] == MODEL_TYPE
    data = run.get("data", [])
    hub_sets = ["/".join(re.split("[:/@]", name)[1:3]) for name in data if name.startswith(HUB_PREFIX)]
    results = [
        EvalResult(
            task_type="math-word-problem-solving",
            dataset_type=name,
            dataset_name=name,
            dataset_split="validation",
            metric_type="accuracy",
            metric_value=round(percent(result), 1),
        )
        for name, result in run.get("dev", {}).items()
        if solves and name in SOURCES
    ]
    return ModelCardData(
        language=languages or None,
        license=licences.hub_licence(data, _base_model(stages)),
        library_name=MODEL_TYPE if solves else "transformers",
        tags=["math-word-problems", MODEL_TYPE if solves else "fill-mask"],
        base_model=split_revision(_base_model(stages))[0] if "/" in _base_model(stages) else None,
        datasets=[*(name for name in data if name in SOURCES), *hub_sets] or None,
        model_name=run.get("recipe", MODEL_TYPE),
        eval_results=results or None,
    ).to_yaml()


def _architecture(config: Record, stages: list[Record]) -> str:
    base = _text(_base_model(stages) or config["encoder"]["model_type"])
    kind = "partly frozen" if config.get("thawed_layers") else "frozen"
    kind = kind if config["frozen"] else "fine-tuned"
    lstm = f", a {config['lstm_layers']}-layer BiLSTM" if config["lstm_layers"] else ""
    attention = (
        f", {layers} attention layer{'s' * (layers > 1)}"
        if (layers := config.get("attention_layers"))
        else ""
    )
    text = (
        f"It has a {kind} {config['encoder']['num_hidden_layers']}-layer encoder from {base}{lstm}"
        f"{attention} and {_DECODERS[config['decoder_type']]}."
    )
    if config["prompt_table"]:
        text += " Known facts, such as 1 hour = 60 minutes, are added to a problem that needs them."
    if source := next(filter(None, (s.get("settings", {}).get("encoder_from") for s in stages[::-1])), ""):
        text += (
            f" Its vocabulary and encoder come from {_text(source)}, already trained, under a new decoder."
        )
    return text


def _limits(config: Record) -> Iterator[str]:
    run = config["training"]
    data = run.get("data", [])
    if config["model_type"] == MODEL_TYPE:
        yield (
            "It gives one number for a problem, and is often wrong on wording unlike its training data. "
            "Check its answers."
        )
    yield "The dev sets chose this checkpoint, so figures on them run higher than those on new problems."
    if written := [name for name in run.get("dev", {}) if name in SCHOOL_DEV]:
        yield f"The dev problems of {_names(written)} are model-written."
    if run.get("finished") is False:
        yield "The run was stopped before its end. This is its best model so far."
    if seen := run.get("seen_test_sets"):
        yield f"It has seen problems of {_names(seen)} in training. Its scores on them mean nothing."
    if unchecked := run.get("unchecked_data"):
        yield f"{_names(unchecked)} could not be checked for twins of the public test problems."
    if school := [name for name in _SCHOOL_SETS if name in data]:
        yield (
            f"It was trained on school problems ({_names(school)}) from which twins of test problems were "
            "removed. Its scores on AddSub, SingleOp and MultiArith are therefore held-out scores, not the "
            "zero-shot setting of Tan et al."
        )


def _stage(stage: Record, heading: str) -> Iterator[str]:
    settings = stage.get("settings", {})
    if stage.get("dev"):
        measure = (
            "Hidden word pieces guessed right" if settings.get("objective") == "mlm" else "Right answers"
        )
        yield f"{heading} Results"
        yield (
            f"{measure} after {stage['steps']:,} steps ({stage['epochs']:.2f} epochs). "
            f"Hardware: {stage.get('processes', 1)} × {_text(stage.get('hardware', 'unknown'))}."
        ) + (
            f" The weights are the average of the last {n} evaluations'."
            if (n := stage.get("averaged"))
            else ""
        )
        yield _table(("Set", "Split", "Right", "Total", "%"), _results(stage))
    if stage.get("compared"):
        yield "Right answers before and after this training, in percent."
        yield _table(("Set", "Problems", "Before", "After"), comparison_rows(stage["compared"]))
    if stage.get("sets"):
        yield f"{heading} Data"
        yield _table(("Set", "Credit", "Licence", "Rows", "Left out"), _sets(stage["sets"]))
    if settings:
        defaults = {name: field.default for name, field in Recipe.model_fields.items()}
        changed = [
            (name, json.dumps(value, ensure_ascii=False))
            for name, value in settings.items()
            if name not in ("name", "description") and value != defaults.get(name)
        ]
        yield f"{heading} Settings"
        yield "Those that differ from the defaults; config.json has all of them."
        yield _table(("Setting", "Value"), changed)


def _results(stage: Record) -> Iterator[tuple[str, ...]]:
    for key, split in ("dev", "dev"), ("held_out", "held-out fold"):
        for name, result in stage.get(key, {}).items():
            yield name, split, f"{result['correct']:,}", f"{result['total']:,}", f"{percent(result):.1f}"


def _sets(sets: Mapping[str, Record]) -> Iterator[tuple[str, ...]]:
    for name, facts in sets.items():
        credit, licence = licences.credit_and_licence(name)
        dropped = "; ".join(f"{reason}: {count:,}" for reason, count in facts["dropped"].items() if count)
        yield name, credit, licence, f"{facts['rows']:,}", dropped or "none"


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [header, ("---",) * len(header), *(map(_text, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _names(names: Iterable[str]) -> str:
    return _text(", ".join(names))


def _text(text: str) -> str:
    """A file's name stays text: no link, tag or table cell of its own."""
    return re.sub(r"[\\|<`*]|(?<=\])\(", r"\\\g<0>", " ".join(text.split()))
