"""The network, its inputs and its files. Internal: use `solver.Solver`."""
