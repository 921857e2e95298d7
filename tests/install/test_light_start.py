import os
import subprocess
import sys

SCRIPT = """
import sys
from pathlib import Path

import app
from leaderboard.service import running

shelf, db = app.ModelShelf(), Path(sys.argv[1])
with running(db):
    app.build_page(shelf, db)
    assert shelf.get().solve("Ann has 12 pens and loses 5. How many pens are left?").method == "model"
print(*sys.modules)
"""


def test_the_app_starts_and_solves_without_torch_even_on_a_space(tmp_path):
    settings = os.environ | {"SPACE_ID": "tester/space", "ACCELERATOR": "none"}
    command = [sys.executable, "-c", SCRIPT, tmp_path / "board.db"]
    modules = subprocess.run(command, env=settings, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert {"gradio", "torch", "transformers"} & set(modules.split()) == {"gradio"}
