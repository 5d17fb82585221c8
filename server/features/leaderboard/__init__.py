"""The leaderboard, as players and the operator read it."""
