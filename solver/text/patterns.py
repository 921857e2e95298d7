"""Regular expressions that are compiled when first used.

The reader has over 200, and compiling them all would take a third of the time of `import solver`.
"""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, method)  # later calls go straight to it
        return method


def lazy_pattern(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods: functions such as `re.sub` do not take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
