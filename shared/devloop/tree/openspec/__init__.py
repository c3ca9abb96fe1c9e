"""A project as an OpenSpec folder. None of it is stored: it is drawn from the PRD and the design."""
