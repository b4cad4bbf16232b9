"""Function, command and model agents, and the workers that run them."""
