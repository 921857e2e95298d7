import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gradio_client import Client

from solver.expression import evaluate, parse

pytest_plugins = ["tests.served_app"]

JSON = {"Content-Type": "application/json"}
PROBLEM = "Ann has {} apples and buys 5 more. How many apples does she have now?"


@pytest.fixture(scope="module")
def http(served_app):
    with httpx.Client(base_url=served_app.url, timeout=60, headers={"Connection": "close"}) as client:
        yield client


def solve(http, text):
    """The two plain HTTP calls that the manual shows."""
    event = http.post("gradio_api/call/solve", content=json.dumps({"data": [text]}), headers=JSON).json()
    stream = http.get(f"gradio_api/call/solve/{event['event_id']}").text
    return json.loads(stream.partition("event: complete\ndata: ")[2])[0]


def test_the_client_gets_the_solution_as_an_object(served_app):
    client = Client(served_app.url, verbose=False, analytics_enabled=False)
    result = client.predict(PROBLEM.format(12), api_name="/solve")
    client.close()
    assert result["text"] == PROBLEM.format(12)
    assert result["answer"] == str(evaluate(parse(result["expression"])))
    assert {"value", "confidence", "sure", "display", "steps", "tree"} < result.keys()


@pytest.mark.parametrize(
    "text", ["", "How many are left?", "1 apple. " * 300, "7, " * 41, None, 12, ["3 and 4"]]
)
def test_a_refusal_is_an_object_too(http, text):
    result = solve(http, text)
    assert result.keys() == {"text", "error"}
    assert result["text"] == text


def test_half_an_emoji_does_not_break_the_reply(http):
    assert "answer" in solve(http, PROBLEM.format(12) + " \ud83d")


def test_callers_at_once_each_get_their_own_answer(http):
    counts = range(101, 113)
    with ThreadPoolExecutor(len(counts)) as pool:
        results = pool.map(lambda count: solve(http, PROBLEM.format(count)), counts)
    for count, result in zip(counts, results, strict=True):
        assert result["text"] == PROBLEM.format(count)
        assert str(count) in [number["value"] for number in result["sources"] + result["unused"]]


def test_solve_is_the_only_public_endpoint(http):
    info = http.get("gradio_api/info", params={"all_endpoints": True}).json()
    assert list(info["named_endpoints"]) == ["/solve"]


def test_nothing_is_tracked_and_uploads_are_limited(http):
    config = http.get("config").json()
    assert config["analytics_enabled"] is False
    assert config["run_history"] is False
    assert config["max_file_size"]
