"""Search for the smallest edit of a student's own code after which an exercise passes.

`repairer` starts a `search`, and proves its winner. Right drafts come in two ways:

- Outwards from the student's code. A `survey` shows where one of the `drafts` goes wrong, and
  `prompts`, `expressions` and `statements` propose edits there, some made of `pieces`.
- Back from a right version. The `models` and their `rewordings` become `grafts`.

`selection` cuts each down to the `differences` that it needs, and keeps the smallest. The `bench`
compiles many edits into one `schema`, and `trials` runs that on a few `probes`. `patch` writes the
winner in the student's layout, and `slips` says what it mends.

Edits are made here, and only tried in the sandbox. So a student's code can sway which edit is
chosen, but can't make one up.
"""
