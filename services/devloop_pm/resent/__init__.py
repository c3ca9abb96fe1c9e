"""A document that is sent again is merged three ways: its earlier version, its new one, and people's changes since."""
