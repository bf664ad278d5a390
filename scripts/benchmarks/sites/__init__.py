"""Learning across sites, and the default method, on public tables."""
