"""The TAs' desk: a local page that shows the gradebook and adds decisions to its log."""
