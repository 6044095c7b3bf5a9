"""Assignment → stub, notebook, handout, otter package."""
