"""From a document to compiled rules, with all of its faults reported at once."""
