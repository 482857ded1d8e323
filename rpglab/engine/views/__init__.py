"""One build, as people read it: its sheet, its tables by level, and where a number comes from."""
