"""A reading becomes arrays, with NumPy and the tokenizer alone."""
