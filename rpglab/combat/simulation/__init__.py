"""Many fights at once, stepped together in numpy. Start reading at runs.py.

No formula is worked out here. `tables.py` asks the engine once for each user, move, target and state that occurs, and
the rest draws from its answers. One fighter in one fight is a *cell*, and the fights' state is an array by cell.
"""
