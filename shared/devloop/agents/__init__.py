"""What the PM and the Architect share: reporting a run, and recorded model calls."""
