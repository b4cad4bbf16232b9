"""Many runs: scheduling, resuming and statistics."""
