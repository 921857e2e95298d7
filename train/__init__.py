"""Trains solvers and pushes them to the Hub. Use it through `python -m train`."""
