"""Sentences read by rule, in Chinese and English: who does what to which thing."""
