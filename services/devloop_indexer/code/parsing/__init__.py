"""From one file's text to its outline. Nothing here looks at another file."""
