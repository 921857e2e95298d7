"""Solve a school math word problem written in Chinese or English."""
