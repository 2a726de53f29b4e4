"""The extra drawings, which only the sheets have: site plan, enlarged plans, wall section and stepped sections."""
