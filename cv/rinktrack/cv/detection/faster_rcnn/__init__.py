"""Faster R-CNN (Ren et al. 2015), in a light size and in the paper's."""
