"""The keyless engine: deterministic language processing, in Chinese and English."""
