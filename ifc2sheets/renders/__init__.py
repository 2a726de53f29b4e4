"""Perspective pictures of a model. Lengths are metres in the building's frame; colours are linear RGB."""
