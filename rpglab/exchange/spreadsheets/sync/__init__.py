"""Importing a file again: what it wrote is taken out, it is read afresh, and what was written by hand is kept."""
