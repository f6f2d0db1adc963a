"""Finding the puck in pictures."""
