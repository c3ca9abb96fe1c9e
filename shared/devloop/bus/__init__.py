"""The event log, the blob store and the worker wrapper, on NATS JetStream."""
