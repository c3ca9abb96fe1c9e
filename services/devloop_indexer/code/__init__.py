"""Code knowledge. Start-up is most of a warm command, so nothing here imports pydantic, nats or asyncio."""
