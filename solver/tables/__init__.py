"""Users' text files and tables, in and out."""

from solver.tables.answers import read_answer
from solver.tables.records import ReadOptions
from solver.tables.table import Row, Table, read_table
from solver.tables.writing import write_table

__all__ = ["ReadOptions", "Row", "Table", "read_answer", "read_table", "write_table"]
