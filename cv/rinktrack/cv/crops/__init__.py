"""Networks that look at one person at a time."""
