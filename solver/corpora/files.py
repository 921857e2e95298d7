"""Finds the public files: in MWP_DATA_DIR, then in the cache, then by a checked download."""

import csv
import hashlib
import io
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from solver.errors import DataError
from solver.paths import cache_dir, write_atomically

SHIPPED = Path(__file__).parent / "shipped"
TIMEOUT_SECONDS = 30
MAX_DOWNLOAD_BYTES = 500_000_000
RETRIES = 5
RETRIED_STATUSES = (429, 500, 502, 503, 504)
BACKOFF_SECONDS = 1.0  # doubles with each try, unless the server's Retry-After says how long to wait
MAX_WAIT_SECONDS = 120

logger = logging.getLogger(__name__)


class Published(NamedTuple):
    url: str
    hash: str


@cache
def manifest() -> dict[str, Published]:
    lines = (SHIPPED / "manifest.tsv").read_text(encoding="utf-8").splitlines()
    rows = csv.DictReader(lines, delimiter="\t")
    return {row["file"]: Published(row["url"], row["git_blob_sha1"]) for row in rows}


def locate(name: str) -> Path:
    supplied, downloaded = os.environ.get("MWP_DATA_DIR"), cache_dir() / "data" / name
    if supplied and (path := Path(supplied).expanduser() / name).is_file():
        return path
    if not downloaded.is_file():
        _download(name, downloaded)
    return downloaded


def read_text(name: str) -> str:
    return _read(locate(name)).decode("utf-8-sig").replace("\r\n", "\n")


def read_lines(name: str) -> list[str]:
    # Not splitlines(): some problems contain U+2028.
    return [line for line in read_text(name).split("\n") if line.strip()]


def read_table(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(read_text(name))))


def training_hashes(names: Iterable[str]) -> dict[str, str]:
    """A training file may be the user's own version: it is used with a warning."""
    hashes = {name: _file_hash(locate(name)) for name in names}
    for name, found in hashes.items():
        if found != manifest()[name].hash:
            _warn_once(f"{name} differs from the published file (hash {found}); using it as it is.")
    return hashes


def published_hashes(names: Iterable[str]) -> dict[str, str]:
    """For test files, where another version would make scores incomparable."""
    hashes = {name: _file_hash(locate(name)) for name in names}
    for name, found in hashes.items():
        url, expected = manifest()[name]
        if found != expected:
            raise DataError(
                f"{locate(name)} is not the published test file: its hash is {found}, not {expected}. "
                f"Delete it, or replace it with {url}"
            )
    return hashes


@contextmanager
def layout_errors(names: Iterable[str]) -> Iterator[None]:
    """A user's own version of a file may not have the layout that its reader expects."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, SyntaxError, csv.Error) as error:
        changed = [name for name in names if _file_hash(locate(name)) != manifest()[name].hash]
        if not changed:
            raise
        raise DataError(
            f"{locate(changed[0])} does not have the published layout ({type(error).__name__}: {error}). "
            f"Delete it, or replace it with {manifest()[changed[0]].url}"
        ) from error


def blob_hash(content: bytes) -> str:
    """Git's hash of a file, so that it can be checked against the upstream repository."""
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error


def _file_hash(path: Path) -> str:
    status = path.stat()
    return _hash_of_version(path, status.st_ctime_ns, status.st_size)


@cache
def _hash_of_version(path: Path, changed: int, size: int) -> str:
    return blob_hash(_read(path))


@cache
def _warn_once(message: str) -> None:
    logger.warning(message)


def _fetch(url: str) -> bytes:
    import requests  # slow to import, and seldom needed
    from urllib3 import Retry

    retry = Retry(
        RETRIES,
        connect=1,
        status_forcelist=RETRIED_STATUSES,
        backoff_factor=BACKOFF_SECONDS,
        retry_after_max=MAX_WAIT_SECONDS,
        raise_on_status=False,
    )
    with requests.Session() as session:
        for scheme in ("https://", "http://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        with session.get(url, timeout=TIMEOUT_SECONDS, stream=True) as response:
            response.raise_for_status()
            content = bytearray()
            for chunk in response.iter_content(2**20):
                content += chunk
                if len(content) > MAX_DOWNLOAD_BYTES:
                    break
            return bytes(content)


def _download(name: str, target: Path) -> None:
    url, expected = manifest()[name]
    remedy = f"Fetch it yourself and save it as {name} in the folder that MWP_DATA_DIR names."
    if os.environ.get("MWP_OFFLINE", "0") not in ("", "0"):
        raise DataError(f"{name} is missing, and MWP_OFFLINE forbids downloading {url}. {remedy}")
    logger.info("Downloading %s", url)
    try:
        content = _fetch(url)
    except OSError as error:
        raise DataError(f"{name} is missing and {url} could not be downloaded ({error}). {remedy}") from error
    if (found := blob_hash(content)) != expected:
        raise DataError(f"The download of {name} from {url} has the hash {found}, not {expected}. {remedy}")
    try:
        write_atomically(target, content)
    except OSError as error:
        raise DataError(
            f"Cannot save {target}: {error.strerror}. Set MWP_CACHE_DIR to a folder that can be written."
        ) from error
