"""Taking a checkpoint's files from the Hub, always without a token: only public models are scored."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import HfApi, RepoFile

from leaderboard.errors import HubBusy, RefusedSubmission
from leaderboard.intake.checks import choose_files, is_weights
from solver.checkpoint.hub import HubError, hub_errors

TIMEOUT_SECONDS = 30

_ADDRESS = re.compile(
    r"(?:https://huggingface\.co/)?(?P<repo>\w[\w.-]*/\w[\w.-]*)/?(?:@(?P<revision>\w[\w./-]*))?"
)


@dataclass(frozen=True)
class Pinned:
    repo: str
    commit: str
    sizes: dict[str, int]  # of the files that scoring needs
    weight_hashes: dict[str, str]  # as the Hub states them, so that the weights can wait for their turn


def pin(address: str, max_bytes: int) -> Pinned:
    match = _ADDRESS.fullmatch(address.strip())
    if not match or ".." in address:
        raise RefusedSubmission(
            "bad-hub-id",
            f"{address[:100]!r} is not a Hub id of the form user/name or user/name@revision.",
            f"{address[:100]!r} 不是 user/name 或 user/name@revision 形式的 Hub 模型名。",
        )
    repo, api = match["repo"], HfApi(token=False)
    with _explained(match[0]):
        info = api.model_info(repo, revision=match["revision"], timeout=TIMEOUT_SECONDS)
        if info.private or info.gated or not info.sha:
            raise RefusedSubmission(
                "not-public",
                f"{repo} is private or gated: only public models are scored.",
                f"{repo} 是私有或受限的，只有公开模型才能评分。",
            )
        files = {
            file.path: file
            for file in api.list_repo_tree(repo, revision=info.sha)
            if isinstance(file, RepoFile)
        }
    names = choose_files({name: file.size for name, file in files.items()}, max_bytes)
    hashes = {name: lfs.sha256 for name in names if is_weights(name) and (lfs := files[name].lfs)}
    return Pinned(repo, info.sha, {name: files[name].size for name in names}, hashes)


def download(pinned: Pinned, names: Iterable[str], target: Path) -> None:
    """Not into the Hub's cache, which strangers could fill."""
    with _explained(pinned.repo):
        for name in names:
            HfApi(token=False).hf_hub_download(pinned.repo, name, revision=pinned.commit, local_dir=target)


@contextmanager
def _explained(address: str) -> Iterator[None]:
    try:
        with hub_errors(f"fetch {address}"):
            yield
    except HubError as error:
        if error.passing:
            raise HubBusy("hub-busy", str(error), f"暂时无法从 Hub 获取 {address}，请稍后再试。") from error
        if error.reason in ("no_repository", "token"):  # no token is ever sent, so none would help
            raise RefusedSubmission(
                "not-public",
                f"{address} is missing or private on the Hub: only public models are scored.",
                f"{address} 在 Hub 上不存在或是私有的，只有公开模型才能评分。",
            ) from error
        zh = (
            f"Hub 上没有这个版本：{address}。"
            if error.reason == "no_revision"
            else f"无法从 Hub 获取 {address}。"
        )
        raise RefusedSubmission("hub-error", str(error), zh) from error
