"""Labelled people in pictures, for the detectors and the networks that look at crops."""
