"""The AsyncAPI 3 document, drawn from the contracts."""
