"""The leaderboard ranks players by the scores in their records, which `players/` keeps."""
