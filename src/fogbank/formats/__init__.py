"""Files to and from plain arrays. Nothing here needs a GPU."""
