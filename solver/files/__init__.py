"""Users' text files and tables, in and out."""

from solver.files.answers import read_answer
from solver.files.records import ReadOptions
from solver.files.table import Row, Table, read_table
from solver.files.writing import write_table

__all__ = ["ReadOptions", "Row", "Table", "read_answer", "read_table", "write_table"]
