"""A character's choices: resolving them, testing them against the rules, and changing them."""
