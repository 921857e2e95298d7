"""Stands in for the commands that the solve-only package leaves out."""

import sys
from pathlib import Path


def main() -> None:
    sys.exit(
        f"Error: {Path(sys.argv[0]).stem} is not part of mwp-solver-slim, which only solves. Run "
        "`pip uninstall mwp-solver-slim`, then install all of mwp-solver: `pip install .` in a checkout."
    )
