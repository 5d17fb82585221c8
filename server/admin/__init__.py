"""What is done to a whole store: backing it up, restoring it and migrating it."""
