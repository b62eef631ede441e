"""A pretrained encoder as a source of features. It needs the extra `accurate`."""
