"""`congruo serve`: the resolver over HTTP, and a page on which a reader corrects a text."""
