from leaderboard import service
from leaderboard.settings import files_folder
from leaderboard.storage import files, store
from leaderboard.storage.database import connect


def test_what_a_killed_process_left_is_swept_at_the_start_and_nothing_that_is_in_use(board, tiny_checkpoint):
    entry = board.submit(folder=tiny_checkpoint)
    with connect(board.path) as db:
        store.set_hidden(db, entry.id, True)  # so that it keeps waiting
    left = [files_folder(board.path) / name for name in ("scratch/0a", "checkpoints/0b", "tmpk3j")]
    for folder in left:
        folder.mkdir()
        (folder / "model.safetensors").write_text("half")
    with files.held_folder(files.scratch_folder(board.path)) as in_use, service.running(board.path):
        assert not any(folder.exists() for folder in left)
        assert in_use.exists() and files.entry_folder(board.path, entry.id).exists()
    assert list(files.scratch_folder(board.path).iterdir()) == []
