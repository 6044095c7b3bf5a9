"""Explain a failed exercise. Whatever is claimed has been seen in the code or on its calls.

`diagnoser` puts a result together, from what these find:

- `behaviour` reads the calls (`evidence`): for a listed mistake (`mistakes`), when it fails
  (`conditions`), how (`parts`, `rules`, `crashes`), and which call to show (`examples`, `scripts`).
  `reruns` runs the author's code for them.
- `signs` and `broadcasts` read the code.
- `causes` names the group.

`repair` comes later, when the marks are saved. It shares `edits` with the audit's mutants.
"""
