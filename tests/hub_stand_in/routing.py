"""The table of routes, and who may read or write what."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from tests.hub_stand_in.store import Hub, Refusal

REPO_ID = r"(?P<repo_id>[\w.-]+/[\w.-]+)"
_routes = []


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Call:
    hub: Hub
    token: str | None
    query: dict
    body: bytes

    def json(self):
        return json.loads(self.body)

    def account(self):
        if self.token not in self.hub.accounts:
            raise Refusal(401, "Invalid credentials in Authorization header")
        return self.hub.accounts[self.token]

    def owns(self, repo_id):
        return self.token is not None and self.account().name == repo_id.split("/")[0]

    def readable(self, repo_id, kind):
        owner = self.owns(repo_id)
        repo = self.hub.repos.get((kind or "model", repo_id))
        if repo is None or (repo.private and not owner):  # the Hub does not tell these two apart
            raise Refusal(404 if self.token else 401, "Repository not found", "RepoNotFound")
        return repo

    def check_write(self, repo_id):
        if self.account().role != "write" or not self.owns(repo_id):
            raise Refusal(403, f"You don't have the rights to write under {repo_id.split('/')[0]}")

    def writable(self, repo_id, kind):
        repo = self.readable(repo_id, kind)
        self.check_write(repo_id)
        return repo


def route(method, pattern):
    def register(function):
        _routes.append((method, re.compile(pattern), function))
        return function

    return register


def dispatch(call, method, path):
    for route_method, pattern, function in _routes:
        if route_method == method and (match := pattern.fullmatch(path)):
            result = function(
                call, **{name: part and unquote(part) for name, part in match.groupdict().items()}
            )
            return result if isinstance(result, Reply) else Reply({} if result is None else result)
    raise Refusal(404, f"The stand-in has no route {method} {path}")
