"""The forms with which panels edit a ruleset.

From the top down: catalogue.py lists a section's entries, each with a line from summaries.py; groups.py makes an
entry's form from its model; fields.py has the controls for one value; and hints.py says what they can suggest.
"""
