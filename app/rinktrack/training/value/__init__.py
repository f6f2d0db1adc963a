"""Fitting the possession value model."""
