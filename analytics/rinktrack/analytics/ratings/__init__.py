"""Counting metrics of teams and players, and what they share. See docs/analytics.md."""
