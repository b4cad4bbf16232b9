"""Stored runs with today's code: executing them again, grading them again, and exporting them."""
