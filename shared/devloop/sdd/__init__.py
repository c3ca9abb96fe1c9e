"""The SDD site. Nothing of it is stored: each page is drawn from the folded state when it is asked for."""
