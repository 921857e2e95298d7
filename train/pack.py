"""A run prepared for a machine without a network: its rows, its first weights and the code that trains it."""

import gzip
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from solver.corpora import Split
from solver.corpora.cache import decode_problem, encode_problem
from solver.errors import FileError
from solver.inputs.encoding import InputEncoder
from train.data.corpus import Corpus, check_names, load_corpus
from train.data.examples import prepare_rows
from train.data.rows import Rows
from train.launch import Supplies
from train.loop.folder import note
from train.pack_code import copy_code
from train.recipe import FREE, SHAPE, Plan, RecipeError, recipe_text
from train.settings import Recipe

PACK_FILE = "pack.json"
# What neither the rows nor the first weights depend on.
MAY_CHANGE = {
    *("epochs", "batch_size", "accumulation_steps", "optimizer", "learning_rate", "encoder_learning_rate"),
    *("weight_decay", "warmup_share", "decay_share", "halve_every", "max_grad_norm", "cpu_bfloat16"),
    *("evaluations_per_epoch", "patience", "average_last", "save_minutes", "sure_precision", *FREE),
} - {"max_nodes"}


class Pack(Supplies):
    def __init__(self, folder: Path) -> None:
        self.folder, self.start = folder, folder / "start"
        try:
            self.contents = json.loads((folder / PACK_FILE).read_bytes())
        except (OSError, ValueError) as error:
            raise FileError(f"{folder} is not a whole pack. Make one with `mwp-train pack`.") from error
        self.recipe = str(folder / f"{self.contents['recipe']}.toml")

    def plan(self, name: str, changes: Sequence[str]) -> Plan:
        packed, plan = Plan(name, self.contents["changes"]), Plan(name, [*self.contents["changes"], *changes])
        for then, now in zip(packed.stages, plan.stages, strict=True):
            if fixed := [key for key, value in now if key not in MAY_CHANGE and value != getattr(then, key)]:
                raise RecipeError(f"The setting {fixed[0]} was fixed by packing. Pack again to change it.")
        return plan

    def check(self, recipe: Recipe) -> None:
        """Its files were read when it was packed."""

    def corpus(self, recipe: Recipe, stage: int) -> Corpus:
        stored = json.loads(gzip.decompress((self.folder / f"stage-{stage}.json.gz").read_bytes()))
        train, dev, held_out = (
            {name: list(map(decode_problem, problems)) for name, problems in stored[part].items()}
            for part in ("train", "dev", "held_out")
        )
        splits = {
            name: Split(train[name], facts["dropped"], facts["files"])
            for name, facts in stored["sets"].items()
        }
        corpus = Corpus(splits, dev, held_out, set(stored["seen_test_sets"]), set(stored["unchecked"]))
        for name, file in stored["rows"].items():
            corpus.prepared[name] = Rows.load(self.folder / "rows" / file), stored["sets"][name]
        return corpus


def write_pack(name: str, out: Path, changes: Sequence[str]) -> None:
    plan = Plan(name, changes)
    for number in plan.numbers:
        check_names(plan.stages[number - 1])
    if len(plan.numbers) > 1 and any(stage.objective == "mlm" for stage in plan.stages):
        raise RecipeError("An MLM stage is packed by itself, as a recipe without other stages.")
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise FileError(f"{out} is not empty. Name a new or empty folder.")

    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as partial:
        folder = Path(partial, "pack")
        (folder / "rows").mkdir(parents=True)
        _write_stages(plan, folder)
        recipe = plan.stages[0].name
        (folder / f"{recipe}.toml").write_text(recipe_text(name), encoding="utf-8")
        (folder / PACK_FILE).write_text(json.dumps({"recipe": recipe, "changes": list(changes)}))
        copy_code(folder)
        if out.exists():
            out.rmdir()
        folder.rename(out)
    size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    note(f"Packed {size / 1e6:,.0f} MB. To train from it: python {out} run --out DIR")


def _write_stages(plan: Plan, folder: Path) -> None:
    import torch
    import transformers

    from solver.network.storage import save_checkpoint
    from train.loop import build

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    start, recipe = folder / "start", plan.recipe(plan.first)
    corpus = load_corpus(recipe)
    if recipe.objective == "mlm":
        torch.manual_seed(recipe.seed)
        build.load_pretrained(transformers.AutoModelForMaskedLM, recipe).save_pretrained(start)
        build.pretrained_tokenizer(recipe.encoder).save_pretrained(start)
        _write_corpus(corpus, plan.first, folder)
        return
    model, inputs = build.build_model(recipe, corpus.texts())
    save_checkpoint(model, inputs.tokenizer, start)
    for number in plan.numbers:
        if number > plan.first:  # the model that it starts from is not trained yet, but how it reads is known
            recipe = plan.recipe(number, str(start))
            corpus = load_corpus(recipe)
            own = {name: getattr(recipe, name) for name in (FREE if recipe.start_from else FREE + SHAPE)}
            own["prompt_table"] = build.prompt_table(
                recipe, inputs.config.prompt_table if recipe.start_from else None
            )
            inputs = InputEncoder(inputs.config.model_copy(update=own), inputs.tokenizer)
        corpus.prepared = prepare_rows(corpus, inputs, recipe)
        corpus.write_left_out(folder)
        _write_corpus(corpus, number, folder)


def _write_corpus(corpus: Corpus, number: int, folder: Path) -> None:
    """A set whose rows are prepared goes without its texts."""
    train = {name: split.problems for name, split in corpus.train.items()}
    sets = {name: corpus.describe(name, len(problems), {}) for name, problems in train.items()}
    files = {}
    for name, (rows, facts) in corpus.prepared.items():
        train[name], sets[name], files[name] = [], facts, rows.file_name
        rows.save(folder / "rows" / rows.file_name)  # stages that share a set share its file
    stored: dict[str, Any] = {
        part: {name: list(map(encode_problem, problems)) for name, problems in by_name.items()}
        for part, by_name in {"train": train, "dev": corpus.dev, "held_out": corpus.held_out}.items()
    }
    stored |= {"sets": sets, "rows": files}
    stored |= {"seen_test_sets": sorted(corpus.seen_test_sets), "unchecked": sorted(corpus.unchecked)}
    (folder / f"stage-{number}.json.gz").write_bytes(gzip.compress(json.dumps(stored).encode()))
