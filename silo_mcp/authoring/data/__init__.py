"""Records from the files that people export: reading them, loading a table, and inferring a world."""
