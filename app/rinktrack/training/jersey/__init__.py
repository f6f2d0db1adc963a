"""Training the reader of jersey numbers."""
