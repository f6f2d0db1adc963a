"""Game tables, and the events, values and ratings that come from them."""
