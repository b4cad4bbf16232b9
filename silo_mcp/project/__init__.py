"""Finding and loading worlds and tasks."""
