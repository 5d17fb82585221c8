"""This is what whoever runs the server can see and do."""
