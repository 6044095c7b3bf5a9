"""Search for the smallest edit of a student's own code after which an exercise passes.

`repairer` starts a `search` over `drafts`, and proves its winner. A `survey` shows where a draft
goes wrong; `prompts`, `expressions` and `statements` propose edits there, some with `pieces` of the
right versions (`models`). The `bench` compiles many into one `schema`, and `trials` runs that on a
few `probes`. `patch` writes the winner in the student's layout.

Edits are made here, and only tried in the sandbox. So a student's code can sway which edit is
chosen, but can't make one up.
"""
