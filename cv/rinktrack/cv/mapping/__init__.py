"""From pictures to metres on the rink."""
