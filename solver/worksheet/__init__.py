"""A teacher's file of problems: read it, solve it, check it against its answers, write the results."""
