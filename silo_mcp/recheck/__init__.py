"""Executing and grading stored runs again, with today's code."""
