"""This keeps the store within its bounds, in time and in size."""
