"""Fights, by the rules that a ruleset gives under `combat`."""
