"""Every stated limit."""

FEEDBACK_CHARACTERS = 8_000
DOCUMENT_CHARACTERS = 1_000_000
DOCUMENT_BYTES = 20 * 1024 * 1024
# Room for the longest feedback, with every character escaped.
JSON_BYTES = 256 * 1024
# With the rest of its query, it must fit one NATS message.
TEST_OUTPUT_BYTES = 900 * 1024
REPLY_BYTES = 2 * 1024 * 1024
REQUIREMENTS = 20_000
MODULES = 500
QUEUED_RUNS = 1_000
LEASE_SECONDS = 24 * 60 * 60
CONTEXT_TOKENS = 12_000
REPAIRS = 2
PAGE_SIZE = 5_000
