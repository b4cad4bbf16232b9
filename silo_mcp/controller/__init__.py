"""The companion process that opens and grades runs, and its link to the server."""
