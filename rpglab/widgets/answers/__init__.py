"""What the panels ask of a worker. Each function takes the rules first, and gives plain data that can be pickled."""
