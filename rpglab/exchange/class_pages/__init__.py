"""A class from its table and its page, by the words that the ruleset supplies as `phrases`."""
