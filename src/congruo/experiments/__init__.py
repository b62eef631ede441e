"""The two papers' experiments, on any corpus. Each writes a folder with a report."""
