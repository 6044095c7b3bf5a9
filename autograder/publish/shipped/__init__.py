"""Files that are copied into the zips, and run where this package may not be installed."""
