"""Training the network that finds the rink's lines."""
