"""What keeps a log alive: commit, timer, recovery, replication and audience. It knows no game."""
