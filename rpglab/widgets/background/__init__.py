"""Long work, done in other processes.

A thread would not do: it cannot be stopped, and while it calculates, every edit waits for its share of the interpreter.
"""
