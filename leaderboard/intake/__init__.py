"""Taking a submission in: its files, the checks on them and admission to the queue."""
