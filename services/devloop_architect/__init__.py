"""PRD → module map, units of work, ADRs and insights."""
