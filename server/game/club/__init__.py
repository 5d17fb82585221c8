"""A club's facts, decisions and views. Like a table's, they are pure."""
