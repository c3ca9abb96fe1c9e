"""A project as a folder, for the mirror, the export and HTTP."""
