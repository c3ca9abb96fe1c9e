"""The MCP server. It is a client of the REST API, which alone enforces roles and companies."""
