"""Reading IFC: components, storeys, rooms and meshes, in a frame that follows the building's main walls."""
