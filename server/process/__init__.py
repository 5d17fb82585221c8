"""These modules set up how a process runs and reports: its event loop, memory, logs and metrics."""
