"""Searching for the numbers with which a ruleset meets its goals."""
