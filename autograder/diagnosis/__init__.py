"""Explain a failed exercise. Whatever is claimed has been seen in the code or on its calls.

`diagnoser` puts together what `mistakes`, `signs`, `crashes`, `patterns` and `conditions` find in
the `evidence`. `repair` comes later, when the marks are saved.
"""
