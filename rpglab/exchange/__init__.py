"""Spreadsheets in, and results out."""
