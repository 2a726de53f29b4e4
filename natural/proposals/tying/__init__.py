"""Tying the sections and elevations to the plans, and pairing their openings."""
