"""Statements and words, in Chinese and English."""
