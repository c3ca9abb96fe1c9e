"""The PRD site. A revision renders only its own sections, and the overviews that they alter."""
