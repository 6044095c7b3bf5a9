"""Assignment → how good its checks are."""
