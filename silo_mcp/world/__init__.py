"""Records, tables, transactions and diffs; tools, their schemas and their errors."""
