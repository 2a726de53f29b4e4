"""Item sets for other tools. `ifc2sheets.export` calls these by name."""
