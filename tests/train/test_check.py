from train.loop.trainer import RecipeTrainer


def test_a_recipe_goes_through_a_step_a_save_a_resume_and_a_solve(command):
    result = command("check", "school")
    assert result.status == 0, result.err
    assert "passed step, save, resume, solve" in result.out and "1 of 1 recipes passed" in result.out


def test_a_failure_is_reported_and_the_other_recipes_are_still_tried(command, kit, monkeypatch):
    def refuse(*_):
        raise RuntimeError("no kernel image is available")

    monkeypatch.setattr(RecipeTrainer, "_require_same_conditions", refuse)
    result = command("check", kit.recipe, kit.recipe)
    assert result.status == 1
    assert result.out.count("FAILED (RuntimeError: no kernel image is available) after step, save") == 2
