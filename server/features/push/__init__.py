"""This is Web Push: it subscribes browsers, and sends notifications to their own services."""
