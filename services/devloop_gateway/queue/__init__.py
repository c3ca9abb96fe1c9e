"""The unit queue, for REST and NATS alike."""
