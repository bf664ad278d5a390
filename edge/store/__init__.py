"""The interview folder: its files' names, its lock, and how people's folders are found."""
