"""The sentence classifier's data, and its training."""
