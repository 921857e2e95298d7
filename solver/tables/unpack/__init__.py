"""The program that `solver.tables.office` starts. It imports nothing of `solver`, so that it starts at once."""
