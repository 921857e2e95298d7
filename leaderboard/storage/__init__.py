"""Entries and results at rest: SQLite, records and their copy on the Hub."""
