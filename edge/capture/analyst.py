from edge.capture.worker import Worker as Analyst  # noqa: F401
