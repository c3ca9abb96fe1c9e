"""From the outlines of all files to the links between them. Nothing here reads the disk."""
