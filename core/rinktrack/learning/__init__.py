"""Weight files, the choice of runtime and the training loop."""
