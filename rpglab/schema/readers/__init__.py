"""From files as people save them to plain data that remembers the line of every key."""
