"""Score submitted checkpoints and predictions on the bilingual test sets, and rank them."""
