"""Briefs in; requirements, stories and PRD pages out."""
