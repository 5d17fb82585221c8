"""The trials of the `features` measurement, with one module for each way in."""
