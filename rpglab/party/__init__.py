"""Characters who travel together, and the scripts that change them."""
