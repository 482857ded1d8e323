"""What a ruleset or a character may say: the pydantic models of the file format."""
