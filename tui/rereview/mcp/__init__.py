"""The MCP server: a face for coding agents. Only `rereview mcp` imports it."""
