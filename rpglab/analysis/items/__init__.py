"""What items give for their price."""
