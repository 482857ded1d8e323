"""The one evaluator: it works quantities out as columns, for any number of characters at once."""
