"""What the stand-in holds, and the handles by which a test arranges and inspects it."""

import hashlib
import re
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

LFS_SUFFIXES = (".safetensors", ".bin", ".pt", ".gz", ".xz", ".zip", ".parquet")
LFS_BYTES = 10_000_000


class Refusal(Exception):
    """An HTTP error. Status 0 stands for a dropped connection."""

    def __init__(self, status, message="", code=None):
        self.status, self.message, self.code = status, message, code


@dataclass
class Account:
    name: str
    role: str = "write"
    paid: bool = True


@dataclass
class Space:
    hardware: str = "cpu-basic"
    secrets: dict = field(default_factory=dict)
    variables: dict = field(default_factory=dict)
    stages: list = field(default_factory=lambda: ["NO_APP_FILE"])  # one a poll; the last one stays


@dataclass
class Repo:
    id: str
    kind: str
    private: bool = False
    gated: bool = False
    commits: dict = field(default_factory=dict)  # sha -> {path: bytes}, oldest first
    refs: dict = field(default_factory=dict)  # branch or tag -> sha
    space: Space = field(default_factory=Space)

    def resolve(self, revision):
        sha = self.refs.get(revision or "main", revision)
        if sha not in self.commits:
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return sha

    def files(self, revision=None):
        return self.commits[self.resolve(revision)]

    def commit(self, files, branch="main"):
        sha = hashlib.sha1(uuid.uuid4().bytes).hexdigest()
        self.commits[sha] = files
        self.refs[branch] = sha
        return sha


@dataclass(eq=False)
class Fault:
    status: int
    only: str
    times: int | None
    message: str
    after: bool


class Hub:
    url = ""
    user = "tester"
    token = "stand-in-token"
    visitor = "visitor"  # who logs in to a Space

    def __init__(self):
        self.lock = threading.RLock()
        self.reset()

    def reset(self):
        with self.lock:
            self.repos = {}
            self.accounts = {self.token: Account(self.user)}
            self.large_files = {}
            self.faults = []
            self.pauses = []  # the seconds that this process would have slept before its retries
            self.retry_after = 0  # keeps the pauses of a client in another process to a second each
            self.requests = []  # (method, path, token or None)
            # What a Space goes through after each change, and what its logs then hold.
            self.build_stages = ["BUILDING", "APP_STARTING", "RUNNING"]
            self.logs = {"build": [], "run": []}

    def add_account(self, name, *, role="write", paid=True):
        """Returns a new token. Any token not made here is refused."""
        token = f"stand-in-{uuid.uuid4().hex}"
        self.accounts[token] = Account(name, role, paid)
        return token

    def add_repo(self, repo_id, files=None, *, kind="model", private=False, gated=False, branch="main"):
        """Commits a folder or a {path: bytes | str}, creating the repository if need be. Returns the sha."""
        if isinstance(files, Path):
            files = {p.relative_to(files).as_posix(): p.read_bytes() for p in files.rglob("*") if p.is_file()}
        added = {
            path: data.encode() if isinstance(data, str) else data for path, data in (files or {}).items()
        }
        with self.lock:
            if (kind, repo_id) not in self.repos:
                self.repos[kind, repo_id] = Repo(repo_id, kind, private, gated)
                self.repo(repo_id, kind).commit({".gitattributes": b"*.safetensors filter=lfs\n"})
            repo = self.repo(repo_id, kind)
            before = repo.files(branch if branch in repo.refs else "main")
            return repo.commit(before | added, branch) if added else repo.refs["main"]

    def repo(self, repo_id, kind="model"):
        return self.repos[kind, repo_id]

    def files(self, repo_id, kind="model", revision=None):
        return dict(self.repo(repo_id, kind).files(revision))

    def fail(self, status=503, *, only="", times=None, message="The Hub is unwell", after=False):
        """Fails the requests whose "METHOD /path" matches the regular expression `only`.

        Status 0 drops the connection. `only="PUT /lfs"` breaks uploads of weights, `only="/commit/"` commits.
        With `after`, the request takes effect and only its reply is lost.
        """
        fault = Fault(status, only, times, message, after)
        self.faults.append(fault)
        return fault

    def recover(self):
        self.faults = []

    @contextmanager
    def failing(self, status=503, **options):
        fault = self.fail(status, **options)
        try:
            yield
        finally:
            self.faults = [other for other in self.faults if other is not fault]

    def raise_fault(self, request_line, *, after):
        for fault in self.faults:
            if fault.after == after and fault.times != 0 and re.search(fault.only, request_line):
                if fault.times is not None:
                    fault.times -= 1
                raise Refusal(fault.status, fault.message)


def is_large(path, size):
    return size > 0 and (path.endswith(LFS_SUFFIXES) or size > LFS_BYTES)


def content_id(path, data):
    """The Hub's name for a file's content: SHA-256 for a large file, git's blob hash for the others."""
    if is_large(path, len(data)):
        return hashlib.sha256(data).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
