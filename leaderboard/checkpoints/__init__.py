"""Strangers' checkpoints: which files are taken, from where, and what is refused before loading."""
