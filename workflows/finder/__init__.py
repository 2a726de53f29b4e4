"""Training the finder: generated buildings, painted in the conventions of random offices.

The painters' numbers are the ranges and odds of what offices draw, in metres of the building. None is a threshold.
"""
