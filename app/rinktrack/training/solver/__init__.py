"""Training the neural solver."""
