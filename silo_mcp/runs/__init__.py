"""A live run, its trace and its folder."""
