"""Search for the smallest edit of a student's own code after which an exercise passes.

Edits are made here, and only tried in the sandbox. It answers with numbers, so a student's code can
sway which edit is chosen, but can't put a word into one.
"""
