"""The Balance tab, with a file for each of its pages."""
