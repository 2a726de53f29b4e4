"""Reading one drawing: by the finder from its pixels, and by rules from the pens of a vector page."""
