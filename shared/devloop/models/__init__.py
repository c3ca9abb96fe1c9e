"""One structured call to a language model."""
