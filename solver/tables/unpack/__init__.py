"""The program that `solver.tables.office` starts. It imports nothing of `solver`, to start at once."""
