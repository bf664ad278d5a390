"""Small dense networks, many at a time, as TensorFlow graphs."""
