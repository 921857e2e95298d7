"""Readers of the data sets whose problems a model or a template wrote."""
