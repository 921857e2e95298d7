"""Reads a file from standard input and prints its content as JSON. Status 1 means that it is damaged."""

import io
import json
import sys
from contextlib import suppress
from importlib import import_module

DAMAGED, TOO_LARGE = 1, 3
_XML_NO_MEMORY = 2  # libxml2's number for that error


def main(kind: str, seconds: str, memory: str, most_bytes: str, sheet: str) -> int:
    reader = import_module(kind)
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS none on memory
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), int(seconds)))
        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    try:
        content = reader.read(io.BytesIO(sys.stdin.buffer.read()), json.loads(sheet))
        printed = json.dumps(content, ensure_ascii=False).encode(errors="replace")
    except Exception as error:  # the libraries raise a dozen unrelated types
        is_out_of_memory = isinstance(error, MemoryError) or getattr(error, "code", 0) == _XML_NO_MEMORY
        is_too_large = is_out_of_memory or "limit exceeded" in str(error)
        return TOO_LARGE if is_too_large else DAMAGED
    if len(printed) > int(most_bytes):
        return TOO_LARGE
    sys.stdout.buffer.write(printed)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
