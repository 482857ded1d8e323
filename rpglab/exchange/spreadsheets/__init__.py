"""Rulesets from designers' spreadsheets."""
