"""The neural scorer."""
