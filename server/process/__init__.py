"""How a process runs and reports: its event loop, logs and metrics."""
