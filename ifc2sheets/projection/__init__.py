"""Cuts, hidden lines and ID buffers: arrays in, arrays out.

View space is in metres: x right and y down from the image's top left corner, z away from the viewer.
"""
