"""A refused rulebook's mistakes, one by one. Their templates are in `language`."""

from bot.rules.rulebooks.mistakes import Mistakes
from bot.text.refusals import explain


def each_mistake(mistakes: Mistakes) -> list[str]:
    return [explain(mistake) for mistake in mistakes.found]
