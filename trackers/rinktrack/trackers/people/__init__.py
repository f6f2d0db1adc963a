"""From stays in view to people: jersey numbers, `player_id` and names."""
