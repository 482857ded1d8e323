"""The numbers of a fight, on columns: what a move does to a foe, and what a day of fights adds up to."""
