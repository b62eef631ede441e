"""A pretrained encoder, frozen, as a source of features. It needs the extra `accurate`."""
