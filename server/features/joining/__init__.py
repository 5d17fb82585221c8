"""The ways into a table or a club: joining, being vouched for, and putting it on a television."""
