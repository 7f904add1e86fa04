"""Texts that are unlike each other."""

import random


def text_about(subject, words=120):
    chance = random.Random(subject)
    made_up = ("".join(chance.choices("aeioubdgklmnprst", k=6)) for _ in range(words))
    return f"<p>{' '.join(made_up)}</p>"
