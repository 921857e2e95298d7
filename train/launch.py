"""A run from start to end. Everything that can be checked is checked before torch is imported."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from train.data.corpus import Corpus, check_names, load_corpus
from train.loop.folder import Oversight, RunFolder, is_main_process, note, process_count
from train.output.card import write_card
from train.output.history import amend_record, read_any_config
from train.recipe import Plan, RecipeError
from train.settings import Recipe


class Outcome(NamedTuple):
    finished: bool
    interrupted: bool = False  # by Ctrl-C or SIGTERM


class Supplies:
    """Where a run's settings, problems and first weights come from. A pack has all of them ready."""

    start: Path | None = None

    def plan(self, name: str, changes: Sequence[str]) -> Plan:
        return Plan(name, changes)

    def check(self, recipe: Recipe) -> None:
        check_names(recipe)

    def corpus(self, recipe: Recipe, stage: int) -> Corpus:
        return load_corpus(recipe)


def deadline_in(minutes: float | None) -> float | None:
    return None if minutes is None else time.monotonic() + 60 * minutes


def launch(
    name: str,
    out: Path,
    changes: Sequence[str] = (),
    resume: bool = False,
    deadline: float | None = None,
    publish: Callable[[], None] = lambda: None,
    supplies: Supplies | None = None,
) -> Outcome:
    """A resumed run remembers its `changes`. With several processes, the main one looks after the folder."""
    folder, supplies = RunFolder(out), supplies or Supplies()
    record = folder.record() if resume else {}
    plan = supplies.plan(name, [*record.get("changes", []), *changes])
    recipe = plan.recipe(plan.first, start=supplies.start)
    if record and plan.staged == ("data" in record["settings"]):  # a run in stages leaves that to each stage
        raise RecipeError(
            f"The run in {out} began {'without' if plan.staged else 'with'} stages. Resume it with the "
            f"recipe as it was, or train onward in another folder with --set start_from={out}."
        )
    if not record.get("finished"):
        for number in plan.numbers:
            supplies.check(plan.stages[number - 1])
    if plan.staged:
        with folder.claimed({"name": recipe.name, "first_stage": plan.first}, changes, resume):
            outcome = _run_stages(plan, supplies, folder, Oversight(deadline, publish))
    else:
        with folder.claimed(recipe.model_dump(), changes, resume):
            outcome = _run(
                recipe,
                partial(supplies.corpus, recipe, 1),
                supplies.start,
                folder,
                resume,
                Oversight(deadline, publish),
            )
    if not outcome.finished:
        note("Stopped before the end. To go on, run the same command with --resume.")
    return outcome


def _run_stages(plan: Plan, supplies: Supplies, top: RunFolder, oversight: Oversight) -> Outcome:
    """Each stage is a run in a folder of its own. The top folder shows the best model of the latest."""
    outcome, previous = Outcome(finished=False), ""
    for number in plan.numbers:
        start = None if previous else supplies.start
        folder, recipe = top.stage(number), plan.recipe(number, previous, start)
        # The stage before goes by its own name, so that a run can be moved and resumed.
        settings = {
            k: Path(v).name if previous and v == previous else v for k, v in recipe.model_dump().items()
        }
        record = folder.record()
        note(f"Stage {number} of {plan.last}")

        def after_save(folder: RunFolder = folder) -> None:
            _show(folder, top, finished=False)
            oversight.after_save()

        with folder.claimed(settings, (), resume=bool(record)):
            load = partial(supplies.corpus, recipe, number)
            outcome = _run(
                recipe, load, start, folder, bool(record), oversight._replace(after_save=after_save)
            )
        done = outcome.finished and number == plan.last
        if is_main_process() and (done or not record.get("finished")):
            _show(folder, top, done)
        late = (
            not record.get("finished")
            and oversight.deadline is not None
            and time.monotonic() >= oversight.deadline
        )
        # Several processes stop only at a step, where they agree to.
        if not outcome.finished or outcome.interrupted or (late and process_count() == 1):
            return outcome._replace(finished=done)
        previous = str(folder.out)
    return outcome


def _show(stage: RunFolder, top: RunFolder, finished: bool) -> None:
    if not stage.has_model():
        return
    config = read_any_config(stage.out)
    config["training"]["finished"] = finished
    if not top.has_model() or read_any_config(top.out) != config:
        top.copy_to_top(stage.out)
        amend_record(top.out, {"finished": finished})
        write_card(top.out)


def _run(
    recipe: Recipe,
    load: Callable[[], Corpus],
    start: Path | None,
    folder: RunFolder,
    resume: bool,
    oversight: Oversight,
) -> Outcome:
    if resume and folder.record().get("finished"):
        note(f"The run in {folder.out} is already finished.")
        return Outcome(finished=True)
    if resume and not folder.resume_point():
        note("The run stopped before its first resume point, so it starts from the beginning.")
    corpus = load()

    from train.loop.run import train, wait_for_everyone
    from train.output.scores import final_scores

    finished, interrupted = train(recipe, corpus, folder, oversight, start)
    if finished and is_main_process():
        amend_record(folder.out, {"finished": True} | final_scores(recipe, corpus, folder.out, start))
        write_card(folder.out)
        folder.finish()
    wait_for_everyone()  # the next stage or fold reads what the main process has just written
    return Outcome(finished, interrupted)
