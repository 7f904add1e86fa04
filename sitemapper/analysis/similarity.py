"""Finding texts that are nearly the same, in time that grows with their number and not with its square."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Signature = NDArray[np.uint32]

# The share of their runs of 16 bytes that two texts have in common, of all that either has.
NEARLY_THE_SAME = 0.8
_BINS = 128
_BINS_PER_BAND = 8
_BIN_STARTS = (np.arange(_BINS, dtype=np.uint64) * (2**32 // _BINS)).astype(np.uint32)
_MULTIPLIERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
# Each member of a band is compared with this many before it.
_MAX_RIVALS = 4


def run_hashes(text: str) -> NDArray[np.uint32]:
    """Of each run of 16 bytes, which needs no notion of a word."""
    data = " ".join(text.lower().split()).encode(errors="replace").ljust(16)
    windows = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))
    mixed = windows[:-8] * _MULTIPLIERS[0]
    mixed = (mixed ^ (mixed >> np.uint64(32)) ^ windows[8:]) * _MULTIPLIERS[1]
    return np.asarray(mixed >> np.uint64(32), np.uint32)


def signature(text: str) -> Signature:
    """MinHash with one permutation (Li, Owen and Zhang, 2012)."""
    hashes = np.sort(run_hashes(text))
    # An empty bin takes the next one's value.
    return hashes[np.searchsorted(hashes, _BIN_STARTS) % len(hashes)]


def resemblance(one: Signature, other: Signature) -> float:
    return np.count_nonzero(one == other) / _BINS


def near_groups(signatures: Iterable[tuple[str, Signature]]) -> list[list[str]]:
    """Groups of two or more, in which each resembles the first."""
    groups: list[list[str]] = []
    firsts: list[Signature] = []
    bands: dict[int, tuple[int, ...]] = {}
    for name, bins in signatures:
        keys = [hash(band.tobytes()) for band in bins.reshape(-1, _BINS_PER_BAND)]
        rivals = sorted({rival for key in keys for rival in bands.get(key, ())})
        match = next((at for at in rivals if resemblance(bins, firsts[at]) >= NEARLY_THE_SAME), None)
        if match is not None:
            groups[match].append(name)
            continue
        for key in keys:
            bands[key] = (*bands.get(key, ())[1 - _MAX_RIVALS :], len(groups))
        groups.append([name])
        firsts.append(bins)
    return [group for group in groups if len(group) > 1]
