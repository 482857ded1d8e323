"""Damage formulas, from JavaScript to the formula language. Start reading at `translating.py`."""
