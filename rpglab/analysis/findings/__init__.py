"""What a designer should look at before the players do."""
