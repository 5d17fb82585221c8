"""These are the ways into a table or a club: joining, being vouched for, and a TV's code."""
