import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch

from solver import Solver
from tests.train.samples import STEPS_PER_EPOCH, problem_rows, record_of, weights_of, write_csv
from train.loop.callbacks import Resumable
from train.loop.folder import RunFolder
from train.loop.run import SolverTrainer


def in_step(patch, number, action):
    def hook(self, args, state, control, **_):
        if state.global_step + 1 == number:
            action(self)

    patch.setattr(Resumable, "on_step_begin", hook)


def time_is_up(resumable):
    resumable.deadline = 0


def crash(*_, **__):
    raise MemoryError


def assert_same_end(folder, unbroken):
    assert record_of(unbroken)["steps"] > 4 * STEPS_PER_EPOCH, "the kept model must come after the break"
    assert weights_of(folder) == weights_of(unbroken)
    assert (folder / "config.json").read_bytes() == (unbroken / "config.json").read_bytes()


def test_a_run_learns_and_leaves_a_model_its_curves_and_no_resume_point(trained):
    assert Solver.from_pretrained(trained).solve("90个苹果，吃了7个，剩？").answer == 83
    assert record_of(trained)["dev"]["class.csv"]["correct"] == 12
    assert list(trained.glob("run/curves/events.*")) and not list(trained.glob("run/checkpoint-*"))


def test_max_minutes_leaves_a_model_and_resumes_to_the_same_end(train_tiny, trained, monkeypatch):
    stopped = train_tiny("--max-minutes", 0)
    assert stopped.status == 0 and "--resume" in stopped.error and '"finished": false' in stopped.out
    assert Solver.from_pretrained(stopped.folder).config.training["steps"] == 1
    assert "stopped before its end" in (stopped.folder / "README.md").read_text(encoding="utf-8")
    in_step(monkeypatch, 2 * STEPS_PER_EPOCH, time_is_up)
    assert '"finished": false' in train_tiny("--resume").out
    assert '"finished": true' in train_tiny("--resume", save_minutes=1).out
    assert_same_end(stopped.folder, trained)
    assert "stopped before its end" not in (stopped.folder / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("number", "step"), [(signal.SIGINT, 3), (signal.SIGTERM, 12)])
def test_a_signal_leaves_a_model_and_resumes_to_the_same_end(train_tiny, trained, monkeypatch, number, step):
    handler = signal.getsignal(number)
    in_step(monkeypatch, step, lambda _: signal.raise_signal(number))
    stopped = train_tiny()
    assert stopped.status == 130 and signal.getsignal(number) is handler
    assert RunFolder(stopped.folder).resume_point().name == f"checkpoint-{step}"
    assert (stopped.folder / "README.md").is_file() and Solver.from_pretrained(stopped.folder)
    assert train_tiny("--resume").status == 0
    assert_same_end(stopped.folder, trained)


def test_a_killed_run_resumes_to_the_same_end(train_tiny, trained, kit, tmp_path):
    folder = RunFolder(tmp_path / "model")
    arguments = ["run", kit.recipe, "--out", folder.out, "--set", "save_minutes=0"]
    environment = os.environ | {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    with subprocess.Popen(
        [sys.executable, "-m", "train", *arguments], cwd=Path(__file__).parents[3], env=environment
    ) as process:
        while process.poll() is None and not (folder.out / "README.md").exists():
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL and not folder.record()["finished"]
    assert folder.resume_point() and Solver.from_pretrained(folder.out)
    assert train_tiny("--resume").status == 0
    assert_same_end(folder.out, trained)


def test_half_written_resume_points_never_displace_the_whole_one(train_tiny, trained, monkeypatch):
    folder = RunFolder(train_tiny("--max-minutes", 0).folder)
    for step in 4, 3, 2:
        with monkeypatch.context() as patch, pytest.raises(MemoryError):
            in_step(patch, step, time_is_up)
            patch.setattr(RunFolder, "complete_point", crash)
            train_tiny("--resume")
        (folder.state / f"checkpoint-{step}/optimizer.pt").write_bytes(b"")
        assert folder.resume_point().name == "checkpoint-1"
    train_tiny("--resume")
    assert_same_end(folder.out, trained)


def test_a_run_killed_before_its_first_resume_point_starts_again(train_tiny, trained, tmp_path):
    folder = RunFolder(train_tiny("--max-minutes", 0).folder)
    shutil.rmtree(folder.resume_point())
    assert "starts from the beginning" in train_tiny("--resume").err
    assert_same_end(folder.out, trained)


@pytest.mark.parametrize("paused_score", [0, 99])
def test_a_pause_changes_neither_patience_nor_the_model_that_is_kept(train_tiny, monkeypatch, paused_score):
    measured = []

    def scripted(trainer):
        measured.append(step := trainer.state.global_step)
        return {"dev": {"total": 100, "correct": {5: 50, 10: 60, 15: 55, 20: 55}.get(step, paused_score)}}

    monkeypatch.setattr(SolverTrainer, "measure", scripted)
    in_step(monkeypatch, 12, time_is_up)
    folder = train_tiny(patience=2).folder
    assert record_of(folder)["steps"] == (12 if paused_score else 10)
    train_tiny("--resume", "--max-minutes", 0)
    in_step(monkeypatch, 17, time_is_up)
    train_tiny("--resume")
    assert '"finished": true' in train_tiny("--resume").out
    assert measured == [5, 10, 12, 13, 15, 17, 20]
    assert record_of(folder)["steps"] == 10


def test_a_crash_after_the_last_step_adds_no_step(train_tiny, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(RunFolder, "finish", crash)
        train_tiny(epochs=0.4)
    in_step(monkeypatch, 3, crash)
    assert record_of(train_tiny("--resume").folder)["steps"] == 2


def test_a_frozen_encoder_with_shampoo_and_accumulation_resumes_exactly(train_tiny, monkeypatch, tmp_path):
    settings = {"frozen": True, "piece_size": 4, "optimizer": "shampoo", "accumulation_steps": 2, "epochs": 3}
    settings |= {"evaluations_per_epoch": 0.1, "word_dropout": 0.1}
    unbroken = train_tiny(out=tmp_path / "unbroken", **settings).folder
    in_step(monkeypatch, 4, time_is_up)
    assert record_of(train_tiny(**settings).folder)["steps"] == 4
    assert weights_of(train_tiny("--resume").folder) == weights_of(unbroken)


def test_resume_refuses_data_that_has_changed(train_tiny, tmp_path):
    path = write_csv(tmp_path / "mine.csv", problem_rows(20))
    train_tiny("--max-minutes", 0, data=path)
    write_csv(path, problem_rows(21))
    assert "The training data has changed" in train_tiny("--resume").error
    assert RunFolder(tmp_path / "model").resume_point()
