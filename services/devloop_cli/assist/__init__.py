"""`devloop assist`: a command of the person's answers the drafts, unattended."""
