"""Trains the hard bot's weights. It needs the `train` extra."""
