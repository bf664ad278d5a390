"""The Windows installer, tried under Wine on Debian. See docs/install.md."""
