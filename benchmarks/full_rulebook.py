"""A rulebook with as many tables, roles and effects as there may be, and nearly as many characters."""

from bot.rules.core import limits

NAME = "Full Sized"
_LASTING = ("deals +1", "takes +1", "take d3 a round", "heal 1 a round", "absorbs 3", "takes -1")


def full_sized() -> str:
    """Return the rulebook's text. Its attacks hit as often as Terath's, and every hit applies an effect."""
    lines = [f"Name: {NAME}", "Health: 40", "Damage: d4", "Guards: yes", "Revived: gain Effect 0"]
    skills = [f"Skill {n} ({n % 3 + 1} targets, {n + 1} a fight)" for n in range(limits.TABLES - 3)]
    for number, name in enumerate(["Attack", "Heal", "Enemy attack", *skills]):
        verb, gives = ("heal", "grant") if number % 4 == 1 else ("deal", "inflict")
        lines += [f"{name}:", "nat 1: miss", "1-9: miss"]
        for total in range(10, 23):
            amount = ("1", "d4", "damage + 1")[total % 3]
            lines.append(f"{total}: {verb} {amount}, {gives} Effect {(number * 7 + total) % limits.BOOK_EFFECTS}")
    lines += [f"Role Class {n}: health {30 + n}, +{n % 4 + 1} on attack, deals +1" for n in range(limits.ROLES)]
    lines += [
        f"Effect Effect {n}: {_LASTING[n % len(_LASTING)]}, {1 if n % 2 else -1:+} on rolls, {n % 3 + 1} rounds"
        for n in range(limits.BOOK_EFFECTS)
    ]
    return "\n".join(lines)
