"""Accounts, repositories, downloads and commits."""

import base64
import hashlib
import json
from pathlib import PurePosixPath
from urllib.parse import parse_qs

import yaml

from tests.hub_stand_in.routing import REPO_ID, Reply, route
from tests.hub_stand_in.space_routes import check_plan, rebuild, space_details
from tests.hub_stand_in.store import Refusal, content_id, is_large

API = rf"/api/(?P<kind>model|dataset|space)s/{REPO_ID}"
WEB = rf"/(?:(?P<kind>dataset|space)s/)?{REPO_ID}"
REVISION = r"(?P<revision>[^/]+)"


def web_address(hub, repo_id, kind):
    return f"{hub.url}/{repo_id}" if kind == "model" else f"{hub.url}/{kind}s/{repo_id}"


def describe(path, data):
    entry = {"type": "file", "path": path, "size": len(data), "oid": content_id("", data)[:40]}
    if is_large(path, len(data)):
        entry["lfs"] = {"oid": content_id(path, data), "size": len(data), "pointerSize": 134}
    return entry


def card_data(text):
    return yaml.safe_load(text.split("---")[1]) if text.startswith("---") else None


def is_private(settings):
    return settings.get("visibility") == "private" or bool(settings.get("private"))


@route("GET", "/api/whoami-v2")
def whoami(call):
    account = call.account()
    auth = {"type": "access_token", "accessToken": {"displayName": "test", "role": account.role}}
    return {"type": "user", "name": account.name, "isPro": account.paid, "orgs": [], "auth": auth}


@route("POST", "/api/repos/create")
def create_repo(call):
    asked = call.json()
    kind = asked.get("type", "model")
    repo_id = f"{asked['organization'] or call.account().name}/{asked['name']}"
    call.check_write(repo_id)
    url = web_address(call.hub, repo_id, kind)
    if (kind, repo_id) in call.hub.repos:
        return Reply({"error": "You already created this repo", "url": url}, 409)
    hardware = asked.get("hardware", "cpu-basic")
    if kind == "space":
        check_plan(call, hardware)
    call.hub.add_repo(repo_id, kind=kind, private=is_private(asked))
    call.hub.repo(repo_id, kind).space.hardware = hardware
    return {"url": url}


@route("DELETE", "/api/repos/delete")
def delete_repo(call):
    asked = call.json()
    repo = call.writable(f"{asked['organization']}/{asked['name']}", asked.get("type"))
    del call.hub.repos[repo.kind, repo.id]


@route("PUT", f"{API}/settings")
def change_settings(call, repo_id, kind):
    call.writable(repo_id, kind).private = is_private(call.json())


@route("GET", f"{API}/auth-check(?P<write>/write)?")
def check_access(call, repo_id, kind, write):
    (call.writable if write else call.readable)(repo_id, kind)


@route("GET", f"{API}(?:/revision/{REVISION})?")
def repo_info(call, repo_id, kind, revision):
    repo = call.readable(repo_id, kind)
    files = repo.files(revision)
    sized = "blobs" in call.query
    return {
        "id": repo_id,
        "author": repo_id.split("/")[0],
        "sha": repo.resolve(revision),
        "private": repo.private,
        "gated": repo.gated and "manual",
        "cardData": card_data(files.get("README.md", b"").decode()),
        "siblings": [{"rfilename": p, **({"size": len(data)} if sized else {})} for p, data in files.items()],
        **(space_details(repo) if kind == "space" else {}),
    }


@route("POST", f"{API}/tag/{REVISION}")
def create_tag(call, repo_id, kind, revision):
    repo = call.writable(repo_id, kind)
    repo.refs[call.json()["tag"]] = repo.resolve(revision)


@route("GET", f"{API}/tree/{REVISION}(?:/(?P<folder>.*))?")
def list_tree(call, repo_id, kind, revision, folder):
    files = call.readable(repo_id, kind).files(revision)
    folders = {str(parent) for path in files for parent in PurePosixPath(path).parents} - {"."}
    if folder and folder not in folders:
        raise Refusal(404, f"{folder} does not exist", "EntryNotFound")
    entries = [{"type": "directory", "path": path, "oid": "0" * 40} for path in sorted(folders)]
    entries += [describe(path, data) for path, data in sorted(files.items())]
    prefix = f"{folder}/" if folder else ""
    recursive = call.query.get("recursive", [""])[0].lower() == "true"
    inside = [entry for entry in entries if entry["path"].startswith(prefix)]
    return [entry for entry in inside if recursive or "/" not in entry["path"].removeprefix(prefix)]


@route("POST", f"{API}/paths-info/{REVISION}")
def describe_paths(call, repo_id, kind, revision):
    files = call.readable(repo_id, kind).files(revision)
    return [describe(path, files[path]) for path in parse_qs(call.body.decode())["paths"] if path in files]


@route("GET", f"{WEB}/resolve/{REVISION}/(?P<path>.+)")
def download(call, repo_id, kind, revision, path):
    repo = call.readable(repo_id, kind)
    if repo.gated and not call.owns(repo_id):
        raise Refusal(403, "Access to this repository is restricted", "GatedRepo")
    data = repo.files(revision).get(path)
    if data is None:
        raise Refusal(404, "Entry not found", "EntryNotFound")
    return Reply(
        data, headers={"X-Repo-Commit": repo.resolve(revision), "ETag": f'"{content_id(path, data)}"'}
    )


@route("POST", "/api/validate-yaml")
def validate_card(call):
    try:
        card_data(call.json()["content"])
    except yaml.YAMLError as error:
        return Reply({"errors": [{"message": str(error)}]}, 400)
    return {}


@route("POST", f"{API}/preupload/{REVISION}")
def choose_upload_modes(call, repo_id, kind, revision):
    held = call.writable(repo_id, kind).files(revision)
    return {
        "files": [
            {
                "path": (path := file["path"]),
                "uploadMode": "lfs" if is_large(path, file["size"]) else "regular",
                "shouldIgnore": False,
                "oid": content_id(path, held[path]) if path in held else None,
            }
            for file in call.json()["files"]
        ]
    }


@route("POST", rf"{WEB}\.git/info/lfs/objects/batch")
def plan_large_uploads(call, repo_id, kind):
    call.writable(repo_id, kind)
    objects = call.json()["objects"]
    for wanted in objects:
        if wanted["oid"] not in call.hub.large_files:
            wanted["actions"] = {"upload": {"href": f"{call.hub.url}/lfs/{wanted['oid']}"}}
    return {"transfer": "basic", "objects": objects}


@route("PUT", "/lfs/(?P<oid>[0-9a-f]{64})")
def upload_large_file(call, oid):
    if hashlib.sha256(call.body).hexdigest() != oid:
        raise Refusal(400, "The content does not match its hash")
    call.hub.large_files[oid] = call.body


@route("POST", f"{API}/commit/{REVISION}")
def commit(call, repo_id, kind, revision):
    repo = call.writable(repo_id, kind)
    files = dict(repo.files(revision))
    for line in call.body.splitlines():
        operation = json.loads(line)
        value = operation["value"]
        match operation["key"]:
            case "header" if not repo.resolve(revision).startswith(value.get("parentCommit", "")):
                raise Refusal(412, "A commit has happened since")
            case "file":
                files[value["path"]] = base64.b64decode(value["content"])
            case "lfsFile":
                files[value["path"]] = call.hub.large_files[value["oid"]]
            case "deletedFile":
                if files.pop(value["path"], None) is None:
                    raise Refusal(404, "A file with this name doesn't exist", "EntryNotFound")
            case "deletedFolder":
                files = {
                    p: data for p, data in files.items() if not PurePosixPath(p).is_relative_to(value["path"])
                }
    sha = repo.commit(files, revision)
    rebuild(call.hub, repo)
    return {"commitUrl": f"{web_address(call.hub, repo_id, kind)}/commit/{sha}", "commitOid": sha}
