"""What each row of a comparison is called."""

from trainer.methods.registry import METHODS

TITLES = {name: method.title for name, method in METHODS.items()} | {
    "adapt": "Choosing among the three",
    "adapted": "Adapted to this site",
    "imported": "Imported, unchanged",
    "local-only": "Local people only",
}
