"""The rules of the game: pure, deterministic, and free of I/O and clocks."""
