"""From pixels to observations: video, the detector, camera motion and kit colours."""
