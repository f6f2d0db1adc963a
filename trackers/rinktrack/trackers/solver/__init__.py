"""The graph neural solver: `neural-solver`, and the learned cost with which `offline` links."""
