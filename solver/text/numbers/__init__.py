"""Scanners for numbers in digits, English words and Chinese numerals."""
