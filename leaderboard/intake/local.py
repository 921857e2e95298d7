"""Taking a checkpoint's files from a folder or a zip."""

import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from leaderboard.errors import RefusedSubmission
from leaderboard.intake.checks import check_size, choose_files

MAX_MEMBERS = 1000


def copy_folder(source: Path, target: Path, max_bytes: int) -> list[str]:
    """A copy, so that what is scored is what was hashed, even while training goes on in the folder."""
    names = choose_files(
        {path.name: path.stat().st_size for path in source.iterdir() if path.is_file()}, max_bytes
    )
    for name in names:
        shutil.copyfile(source / name, target / name)
    return names


def unpack(archive: Path, target: Path, max_bytes: int) -> list[str]:
    """The checkpoint may lie at the top of the zip or in a folder of it."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = _checkpoint_members(zipped.infolist(), max_bytes)
            names = choose_files({name: member.file_size for name, member in members.items()}, max_bytes)
            for name in names:
                # zipfile stops at the declared size, so a member cannot be larger than was checked.
                with zipped.open(members[name]) as source, (target / name).open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise RefusedSubmission(
            "bad-zip",
            f"Cannot unpack {archive.name} as a zip: {str(error)[:100]}.",
            f"无法将 {archive.name} 作为压缩包解开。",
        ) from error
    return names


def _checkpoint_members(members: list[zipfile.ZipInfo], max_bytes: int) -> dict[str, zipfile.ZipInfo]:
    if len(members) > MAX_MEMBERS:
        raise RefusedSubmission(
            "too-many-files",
            f"The zip holds {len(members):,} files; the limit is {MAX_MEMBERS:,}.",
            f"压缩包中有 {len(members):,} 个文件，上限是 {MAX_MEMBERS:,}。",
        )
    check_size(sum(member.file_size for member in members), max_bytes, "The zip expands to")
    for member in members:
        _check_member(member)
    files = {
        PurePosixPath(member.filename.replace("\\", "/")): member for member in members if not member.is_dir()
    }
    folders = sorted(
        (path.parent for path in files if path.name == "config.json"), key=lambda path: len(path.parts)
    )
    if not folders:
        raise RefusedSubmission("no-config", "The zip holds no config.json.", "压缩包中没有 config.json。")
    if len(folders) > 1 and len(folders[0].parts) == len(folders[1].parts):
        raise RefusedSubmission(
            "several-checkpoints",
            f"The zip holds several checkpoints ({folders[0]}, {folders[1]}): send one.",
            "压缩包中有多个检查点，请只提交一个。",
        )
    return {path.name: member for path, member in files.items() if path.parent == folders[0]}


def _check_member(member: zipfile.ZipInfo) -> None:
    path = PureWindowsPath(member.filename)  # knows both separators, and drives
    if path.anchor or ".." in path.parts or stat.S_ISLNK(member.external_attr >> 16):
        raise RefusedSubmission(
            "zip-escapes",
            f"The zip escapes its folder: {member.filename[:100]!r} is a link or leads outside.",
            "压缩包中有链接，或有指向包外的路径。",
        )
    if member.flag_bits & 1:
        raise RefusedSubmission(
            "zip-encrypted", "The zip is encrypted: send it without a password.", "压缩包已加密，请去掉密码。"
        )
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile puts no bound on what one block of bzip2 or LZMA expands to in memory.
        raise RefusedSubmission(
            "zip-compression",
            "The zip uses an unusual compression: use the standard one, deflate.",
            "压缩包使用了不常见的压缩方式，请使用标准的 deflate。",
        )
