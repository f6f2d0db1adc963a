"""Training the re-identification network."""
