"""What a run trains on: problems, rows, their mix and their batches."""
