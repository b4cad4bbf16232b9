"""Asking a language model, for whoever needs one: an agent or a judge."""
