"""The gradebook's file: all of the SQL, and none of the rules."""
