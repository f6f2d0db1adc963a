"""The page of some games or a season."""
