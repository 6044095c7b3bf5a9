"""The pipeline of `grade`: on this machine, on a cluster, or for an appeal."""
