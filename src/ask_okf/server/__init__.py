"""Serve the tools over MCP, on standard input and output or over HTTP."""
