"""Who was where as each action was taken: what passing and possession value read from a game."""
