"""The search for the strongest whole build. strongest.py is the way in."""
