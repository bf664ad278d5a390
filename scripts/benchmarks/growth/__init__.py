"""The nurse's pages and the Python calls, on small and ten-times inputs."""
