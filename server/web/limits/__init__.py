"""These are the limits on what one network address may ask of the server."""
