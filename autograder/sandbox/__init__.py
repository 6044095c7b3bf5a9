"""Source code → functions that can be called from outside, and can reach nothing themselves."""
