"""What the engine works on: compiled rules, resolved builds, and the names and dependencies in them."""
