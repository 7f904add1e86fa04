"""The garbage collector, in a process that is ours alone."""

import gc


def collect_garbage_seldom() -> None:
    """A crawl builds millions of objects that live on; collecting every few hundred wastes its time."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
