"""MCP over stdio, Streamable HTTP and SSE; the task tools; the control API."""
