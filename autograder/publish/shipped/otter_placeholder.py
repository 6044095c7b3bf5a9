"""Otter needs a test file, and this one has no tests: the marks come from the plugin."""

OK_FORMAT = False
name = "placeholder"
