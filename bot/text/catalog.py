"""Each rule set's vocabulary, by its key."""

from collections.abc import Mapping

from bot.rules.d20.model.state import KEY as D20
from bot.rules.preroll.state import KEY as PREROLL
from bot.text import d20, preroll
from bot.text.registry import Vocabulary

VOCABULARIES: Mapping[str, Vocabulary] = {PREROLL: preroll.VOCABULARY, D20: d20.VOCABULARY}
