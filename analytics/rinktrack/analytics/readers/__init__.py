"""One reader for each source. All end in the game tables, and `reading` picks among them."""
