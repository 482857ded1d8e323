"""Balance as a test: a ruleset's goals, the cases in which they must hold, and the verdicts."""
