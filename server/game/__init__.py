"""The life of tables and clubs. All of it is pure: it is told the time, and does no I/O."""
