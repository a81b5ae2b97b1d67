"""The read-only tools that assistants call, whether over MCP or in a browser. Nothing here knows a transport."""
