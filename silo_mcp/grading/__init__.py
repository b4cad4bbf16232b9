"""Tasks, checks and answers."""
