"""congruo among other tools: spaCy, browsers and notebooks, process pools and Dask."""
