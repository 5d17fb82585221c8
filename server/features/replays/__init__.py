"""This reads replay files, checks them, reviews them, and turns them into views."""
