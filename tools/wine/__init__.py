"""The installed wheel, tried on Windows's own Python under Wine."""
