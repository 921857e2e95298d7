"""Turns a data set's equations into expressions that a decoder can write."""
