"""A checkpoint folder: its schema, its files and its place on the Hub. Nothing here needs torch."""
