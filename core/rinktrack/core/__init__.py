"""What every stage shares: tables, boxes, the rink, settings and errors."""
