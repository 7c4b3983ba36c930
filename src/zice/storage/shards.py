"""Share files among jobs."""


def shard_of(digest: str, shards: int) -> int:
    """By the file's content alone, so that copies and a book's pages go to the same shard."""
    return int(digest[:8], 16) % shards
