"""SVG drawn from a document's real content. Colours come from the style sheet."""
