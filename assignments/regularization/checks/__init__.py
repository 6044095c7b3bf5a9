"""The public checks, and what runs them. Change nothing here."""
