"""Finding the drawings of a set: their crops, their kinds, their names and their scales."""
