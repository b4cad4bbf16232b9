"""Diagnosis, and terminal and HTML views of runs."""
