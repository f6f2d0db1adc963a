"""Telling when two spellings may be one name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from itertools import combinations

from rinktrack.core.errors import InputError, warn

MAX_PLAYERS = 5000


def exact_key(name: str) -> str:
    """Equal for spellings that differ in letter case and spacing alone."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def plain_words(name: str) -> list[str]:
    """The words without case, accents or punctuation; `LAST, FIRST` is turned round."""
    last, _, first = unicodedata.normalize("NFKD", name).casefold().partition(",")
    return re.findall(r"\w+", re.sub(r"[\u0300-\u036f'\u2019.]", "", f"{first} {last}"))


def find_player(name: str, players: Sequence[str]) -> int:
    """Return the index of the one player with this name, written either way round."""
    for key in (exact_key, plain_words):
        wanted = key(name)
        if len(found := [i for i, known in enumerate(players) if key(known) == wanted]) == 1:
            return found[0]
    plain = {" ".join(plain_words(known)): known for known in players}
    close = get_close_matches(" ".join(plain_words(name)), plain, n=1)
    cure = f"did you mean '{plain[close[0]]}'?" if close else "check the spelling"
    raise InputError(f"unknown player '{name}'; {cure}")


def usual_spellings(names: Iterable[str], cure: str) -> dict[str, str]:
    """Map each exact key to its commonest spelling, and report the names that look alike."""
    spellings = Counter(" ".join(name.split()) for name in names)
    usual = {exact_key(name): name for name, _ in reversed(spellings.most_common())}
    players = sorted(usual.values())
    if len(players) > MAX_PLAYERS:
        raise InputError(f"{len(players):,} players are over the limit of {MAX_PLAYERS:,}")
    for name in sorted(spellings.keys() - players):
        warn(f"'{name}' is read as '{usual[exact_key(name)]}', which differs only in letter case")
    for one, other in near_duplicates(players):
        warn(f"'{players[one]}' and '{players[other]}' are kept as two players; {cure}")
    return usual


def near_duplicates(names: Sequence[str]) -> list[tuple[int, int]]:
    """Return the pairs of indices whose names share a word and look like one person's."""
    words = list(map(plain_words, names))
    holders = defaultdict(list)
    for index, own in enumerate(words):
        numbers = tuple(re.findall(r"\d+", names[index]))  # Player 11 is not Player 12
        for word in set(own):
            holders[word, numbers].append(index)
    pairs = {pair for group in holders.values() for pair in combinations(group, 2)}
    return sorted((i, j) for i, j in pairs if _alike(words[i], words[j]))


def _alike(one: list[str], other: list[str]) -> bool:
    if sorted(one) == sorted(other):
        return True
    short_form = one[0][:3].startswith(other[0][:3]) or other[0][:3].startswith(one[0][:3])
    if short_form and one[-1] == other[-1]:
        return True
    return SequenceMatcher(None, " ".join(one), " ".join(other)).ratio() >= 0.86
