"""What the plots share: their look, their Axes, their captions, and the tables that they read."""
