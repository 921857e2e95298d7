import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from solver.errors import CheckpointError
from solver.ui.models import ModelShelf, offered_models


def recording_shelf(names, **options):
    loads = []
    return ModelShelf(names, load=lambda name: loads.append(name) or f"solver {name}", **options), loads


def test_the_operators_list_follows_the_default_model(monkeypatch):
    monkeypatch.setenv("MWP_MODELS", " lab/a@v2 ,, lab/b,")
    assert offered_models(None) == ["bundled", "lab/a@v2", "lab/b"]
    assert ModelShelf(offered_models("lab/b")).names == ("lab/b", "lab/a@v2")


def test_the_longest_unused_model_makes_room_but_never_the_default():
    shelf, loads = recording_shelf("abcd", capacity=3)
    assert [shelf.get(name) for name in "abcbdabc"] == [f"solver {name}" for name in "abcbdabc"]
    assert loads == list("abcdc")


def test_a_model_that_is_not_listed_is_never_loaded():
    shelf, loads = recording_shelf(["a"])
    with pytest.raises(CheckpointError, match="'other/model' is not offered"):
        shelf.get("other/model")
    assert loads == []


def test_a_slow_load_happens_once_and_holds_up_no_loaded_model():
    started, finish, loads = threading.Event(), threading.Event(), []

    def load(name):
        loads.append(name)
        if name == "slow":
            started.set()
            assert finish.wait(30)
        return name

    shelf = ModelShelf(["default", "slow"], load=load)
    shelf.get()
    with ThreadPoolExecutor() as pool:
        waiting = [pool.submit(shelf.get, "slow") for _ in range(3)]
        assert started.wait(30)
        assert shelf.get() == "default"
        finish.set()
    assert [future.result() for future in waiting] == ["slow"] * 3
    assert loads == ["default", "slow"]
