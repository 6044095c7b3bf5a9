"""A gradebook → the sheet and the zip of feedback that an LMS takes back."""
