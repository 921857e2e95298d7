"""The Solve tab."""
