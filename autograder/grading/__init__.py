"""Assignment + Submission → Result."""
