"""From predictions to scores, rankings and comparisons."""
