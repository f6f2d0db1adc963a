"""Draft probabilities, habit ratings and a catalogue of public data."""
