"""An RPG Maker MV or MZ project, read as one layer of a ruleset. Start reading at `project.py`."""
