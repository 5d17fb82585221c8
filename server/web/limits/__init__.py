"""What one network address may ask of the server."""
