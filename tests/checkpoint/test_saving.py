import pytest
from safetensors.numpy import load_file

from solver import Solver, SolverError
from solver.checkpoint.folder import BUNDLED

TEXT = "Tom has 5 apples and buys 7 more. How many in all?"


def test_the_bundled_model_is_saved_whole_with_its_card(tmp_path):
    solver = Solver.from_pretrained("bundled")
    solver.save_pretrained(str(tmp_path / "new" / "copy"))
    copy = tmp_path / "new" / "copy"
    assert Solver.from_pretrained(copy).solve(TEXT).to_dict() == solver.solve(TEXT).to_dict()
    assert (copy / "README.md").read_bytes() == (BUNDLED / "README.md").read_bytes()
    saved, original = (load_file(folder / "model.safetensors") for folder in (copy, BUNDLED))
    assert saved.keys() == original.keys()
    assert all((saved[name] == original[name]).all() for name in original)


def test_a_place_that_cannot_be_written_is_named(tiny_checkpoint):
    with pytest.raises(SolverError, match=r"cannot be saved in .*config\.json"):
        Solver.from_pretrained(tiny_checkpoint).save_pretrained(tiny_checkpoint / "config.json")


def test_a_pushed_model_comes_back_by_its_revision_and_then_from_the_cache(hub, tiny_checkpoint, tmp_path):
    solver = Solver.from_pretrained(tiny_checkpoint)
    repo, _, first = solver.push_to_hub("tester/model", private=True).partition("@")
    solver.config.sure_threshold = 0.25
    solver.push_to_hub(repo)
    assert Solver.from_pretrained(repo).config.sure_threshold == 0.25
    with pytest.raises(SolverError, match="private"):
        Solver.from_pretrained(repo, token=False, cache_dir=tmp_path)

    earlier = Solver.from_pretrained(repo, revision=first, token=hub.token, cache_dir=tmp_path)
    assert earlier.config.sure_threshold != 0.25
    assert earlier.solve(TEXT).expression == solver.solve(TEXT).expression
    with hub.failing(503):
        cached = Solver.from_pretrained(repo, revision=first, cache_dir=tmp_path, local_files_only=True)
    assert cached.config == earlier.config
