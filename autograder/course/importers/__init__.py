"""An otter or nbgrader source notebook → the files of an assignment. Start at `conversion.py`."""
