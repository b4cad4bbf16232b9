"""Typed answers, and the one parser that reads them."""
