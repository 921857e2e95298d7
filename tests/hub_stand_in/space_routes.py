"""A Space's hardware, secrets, variables, stage and logs. Nothing is built: a test scripts the stages."""

import json

from tests.hub_stand_in.routing import REPO_ID, Reply, route
from tests.hub_stand_in.store import Refusal

SPACE = f"/api/spaces/{REPO_ID}"
SETTINGS = f"{SPACE}/(?P<group>secrets|variables)"


def check_plan(call, hardware):
    if not call.account().paid and not hardware.startswith("zero"):
        raise Refusal(402, "Hosting this Space requires a subscription")


def rebuild(hub, repo):
    if repo.kind == "space" and "app.py" in repo.files():
        repo.space.stages = list(hub.build_stages)


def runtime(repo):
    return {
        "stage": repo.space.stages[0],
        "hardware": dict.fromkeys(("current", "requested"), repo.space.hardware),
    }


def space_details(repo):
    subdomain = repo.id.lower().replace("/", "-")
    return {"sdk": "gradio", "runtime": runtime(repo), "host": f"https://{subdomain}.space.invalid"}


@route("GET", f"{SPACE}/runtime")
def poll(call, repo_id):
    repo = call.readable(repo_id, "space")
    now = runtime(repo)
    repo.space.stages = repo.space.stages[1:] or repo.space.stages
    return now


@route("POST", f"{SPACE}/restart")
def restart(call, repo_id):
    repo = call.writable(repo_id, "space")
    rebuild(call.hub, repo)
    return runtime(repo)


@route("POST", f"{SPACE}/hardware")
def change_hardware(call, repo_id):
    repo = call.writable(repo_id, "space")
    check_plan(call, call.json()["flavor"])
    repo.space.hardware = call.json()["flavor"]
    return restart(call, repo_id)


@route("GET", SETTINGS)
def list_settings(call, repo_id, group):
    settings = getattr(call.writable(repo_id, "space").space, group)
    return {key: {"value": value} if group == "variables" else {} for key, value in settings.items()}


@route("POST", SETTINGS)
def add_setting(call, repo_id, group):
    getattr(call.writable(repo_id, "space").space, group)[call.json()["key"]] = call.json()["value"]
    restart(call, repo_id)
    return list_settings(call, repo_id, group)


@route("DELETE", SETTINGS)
def delete_setting(call, repo_id, group):
    if getattr(call.writable(repo_id, "space").space, group).pop(call.json()["key"], None) is None:
        raise Refusal(404, "No such key")
    restart(call, repo_id)
    return list_settings(call, repo_id, group)


@route("GET", f"{SPACE}/logs/(?P<which>build|run)")
def logs(call, repo_id, which):
    call.writable(repo_id, "space")
    events = (json.dumps({"data": f"{line}\n"}) for line in call.hub.logs[which])
    return Reply("".join(f"data: {event}\n\n" for event in events).encode())
