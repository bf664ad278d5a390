"""The Windows installer, built on Linux or macOS. See docs/install.md."""
