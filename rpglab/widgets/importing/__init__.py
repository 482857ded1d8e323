"""The Import screen: where the tables come from, how they are to be read, and what becomes of them."""
