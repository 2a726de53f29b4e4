"""Drafting: from a projection to one display list, and from that list to PDF, SVG, DXF and PNG."""
