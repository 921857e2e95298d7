"""The training loop: the model to start from, the trainer, the optimiser and resuming."""
