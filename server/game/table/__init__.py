"""Table life: seats, presence and deadlines. Pure code that is told the time."""
