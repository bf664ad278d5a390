"""Models between sites: export, validate and adapt."""
