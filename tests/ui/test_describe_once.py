import app
from solver.ui.solve.endpoint import describe_once


def test_the_page_is_described_as_before_and_each_session_gets_its_own_copy(monkeypatch, tmp_path):
    monkeypatch.setattr("solver.ui.solve.endpoint.describe_once", lambda page: None)
    page = app.build_page(app.ModelShelf(), tmp_path / "board.db")
    monkeypatch.undo()
    before = page.get_config_file()["components"]
    describe_once(page)
    for block in page.blocks.values():
        block.get_config()["value"] = "one visitor's text"
    assert page.get_config_file()["components"] == before
