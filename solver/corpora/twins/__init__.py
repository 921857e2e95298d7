"""Finds twins, which are problems that repeat one another, so that test problems stay out of training."""
