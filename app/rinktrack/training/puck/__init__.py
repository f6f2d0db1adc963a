"""Training the puck finder."""
