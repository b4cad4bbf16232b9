"""Validation and the audit of graders; scaffolds and imports."""
