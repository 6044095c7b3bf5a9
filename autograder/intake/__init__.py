"""A folder or an LMS download → Submissions."""
