"""reference/<name>/ → Assignment."""
