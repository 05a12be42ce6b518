"""Picks a wave's sound, by the rules that the director has for random containers."""

from akpy.mixer.kernels.dialect import kernel
from akpy.mixer.templates import Deck, Template

_LOW_33, _LOW_37 = (1 << 33) - 1, (1 << 37) - 1


@kernel
def draw(seed: int, count: int) -> float:
    """Hash two integers to a number from 0 up to 1."""
    bits = seed + (count + 1) * 0x1E3779B97F4A7C15
    bits = (bits ^ (bits >> 31 & _LOW_33)) * 0x3F58476D1CE4E5B9
    bits = (bits ^ (bits >> 27 & _LOW_37)) * 0x14D049BB133111EB
    return (bits >> 31 & _LOW_33) / (_LOW_33 + 1)


@kernel
def weight_of(deck: Deck, index: int, avoided: int) -> float:
    last = deck.last_picks[index]
    is_recent = last > 0 and last > deck.picks - avoided
    return 0.0 if is_recent or (deck.shuffles and last > deck.passed) else deck.weights[index]


@kernel
def pick_from(deck: Deck, count: int, share: float) -> int:
    total, avoided = 0.0, deck.avoided
    while not total and avoided >= 0:
        for index in range(count):
            total += weight_of(deck, index, avoided)
        avoided -= not total
    choice, rest = 0, share * total
    for index in range(count):
        weight = weight_of(deck, index, avoided)
        if weight and rest >= 0.0:
            choice, rest = index, rest - weight
    return choice


@kernel
def child_of(template: Template, index: int) -> Template:
    return template.children[index].to  # type: ignore[no-any-return]


@kernel
def pick(template: Template, seed: int, is_taken: bool) -> Template:
    """Go down to a sound, or to nothing. Unless it `is_taken`, the histories stay as they are."""
    depth = 0
    while template.deck:
        deck, depth = template.deck, depth + 1
        choice = pick_from(deck, template.child_count, draw(seed, -depth))
        if is_taken:
            deck.picks += 1
            deck.last_picks[choice] = deck.picks
            if deck.picks - deck.passed == template.child_count:
                deck.passed = deck.picks
        template = child_of(template, choice)
    return template
