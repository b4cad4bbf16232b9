"""Checking a world, and auditing its graders with wrong agents and right variations."""
