"""What a site has chosen and installed: preferences, models and speech packs."""
