"""Adapters for evaluation and training frameworks. Each uses only public names, and nothing else imports it."""
