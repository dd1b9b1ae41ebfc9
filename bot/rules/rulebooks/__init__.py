"""Parses rulebooks, and computes their odds and warnings."""
