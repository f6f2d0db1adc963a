"""HOTA, CLEAR and Identity, from one set of overlaps, by the rules of TrackEval."""
