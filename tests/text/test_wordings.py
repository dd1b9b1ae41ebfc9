"""The rules hold no words, and everything that they can say has its words here."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import bot
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import SETTINGS
from bot.rules.d20.model.charts import ROWS
from bot.storage.codec import event_types
from bot.text.catalog import VOCABULARIES
from bot.text.d20 import charts
from bot.text.refusals import GM_ACTIONS, GM_ADVICE, NO_GM, NOUNS, TEMPLATES, explain, reason
from bot.text.registry import lines
from bot.text.settings import MEANINGS
from tests.support.preroll_moves import wolf_fight

PACKAGE = Path(bot.__file__).parent
REFUSALS = ("Refusal", "Stale", "DraftChanged")


def nodes(*folders):
    for file in (file for folder in folders for file in sorted((PACKAGE / folder).rglob("*.py"))):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            yield file.relative_to(PACKAGE).as_posix(), node


def calls(*names):
    for file, node in nodes("."):
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None)) in names:
            yield file, node


def texts(*folders):
    """Every string in the code, apart from docstrings and the messages of programming errors."""
    skipped = set()
    for file, node in nodes(*folders):
        if isinstance(node, ast.Expr) or (isinstance(node, ast.Raise) and "TypeError" in ast.unparse(node)):
            skipped.update([node.value] if isinstance(node, ast.Expr) else ast.walk(node))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in skipped:
            yield file, node.value


def test_the_rules_hold_no_sentence():
    """Apart from the syntax of effects, the plain forms and the games' roll lines."""
    found = {file for file, text in texts("rules") if re.search(r"[A-Za-z]{2,}[,.:]? [A-Za-z]{2}", text)}
    assert found == {"rules/parsing/effects.py", "rules/parsing/plain_forms.py", "rules/parsing/roll_formats.py"}


def test_each_refusal_has_a_template_with_just_its_values():
    raised = [(file, node) for file, node in calls(*REFUSALS)]
    assert len(raised) > 150
    for file, node in raised:
        template = TEMPLATES[node.args[0].value]
        wanted = {field for _, field, _, _ in Formatter().parse(template) if field} - {"tried"}
        assert wanted == {keyword.arg for keyword in node.keywords}, (file, template)


def test_no_template_noun_or_action_is_left_over_and_none_is_in_two_tables():
    used = {text for _, text in texts("rules", "service", "forecast", "views", "delivery", "cogs")}
    used |= {node.args[0].value for _, node in calls(*REFUSALS)}
    assert {*TEMPLATES, *NOUNS, *GM_ACTIONS} - used == set()
    own = [name for words in VOCABULARIES.values() for name in words.refusals]
    assert len(own) == len(set(own))


@pytest.mark.parametrize(
    ("functions", "place", "words"),
    [
        (("require_gm",), 0, GM_ACTIONS),
        (("current_as_gm",), 1, GM_ACTIONS),
        (("within", "whole_number", "modifier_of", "choose"), 0, NOUNS),
        (("checked_text",), 1, NOUNS),
    ],
)
def test_whatever_a_refusal_is_to_name_has_words(functions, place, words):
    named = [node.args[place] for file, node in calls(*functions) if len(node.args) > place and "rosters" not in file]
    keys = {node.value for node in named if isinstance(node, ast.Constant)}
    assert keys and keys <= words.keys()


def test_in_a_fight_without_a_gm_nobody_is_told_to_ask_one():
    assert GM_ADVICE.keys() <= TEMPLATES.keys()
    assert explain(Refusal("undo_not_yours")) == "The last change was not yours. Ask the GM to /undo it."
    assert explain(Refusal("undo_not_yours"), no_gm=True) == f"The last change was not yours. {NO_GM}"
    assert NO_GM not in explain(Refusal("gm_role"), no_gm=True)


def test_a_refusal_about_an_unplayed_plan_does_not_say_that_nothing_was_spent():
    refusal = Refusal("by_your_turn", reason=Refusal("misses_already", number=2))
    assert explain(refusal).endswith(": Attack 2 misses already. Nothing was spent.")
    assert explain(refusal, tried=False).endswith(": Attack 2 misses already.")
    unreachable = Refusal("nobody_to_reach", action="Mend")
    assert explain(unreachable, tried=False) == "There is nobody for Mend to reach."


def test_a_refusal_of_one_line_of_a_list_says_which():
    refusal = Refusal("not_away")
    refusal.line = 3
    assert reason(refusal) == "Line 3: You are not away."
    assert explain(refusal) == "Line 3: You are not away. Nothing was added."


def test_a_combatant_that_has_not_been_through_the_gate_cannot_be_shown():
    with pytest.raises(TypeError):
        explain(Refusal("not_yours", who=wolf_fight()["Wolf"]))


@pytest.mark.parametrize("kind", list(event_types()), ids=lambda kind: kind.__struct_config__.tag)
def test_every_event_has_lines_or_is_declared_silent(kind):
    assert kind in lines.registry


def test_every_setting_and_chart_row_has_its_words():
    assert list(MEANINGS) == list(SETTINGS)
    assert all(charts.explained(key) for key in ROWS)


def test_only_the_service_and_the_rules_touch_a_fight():
    """Everything else is given a FightView, and so cannot show a secret by mistake."""
    touched = {
        (file, node.attr)
        for file, node in nodes("text", "views", "delivery", "cogs")
        if isinstance(node, ast.Attribute) and node.attr in ("fight", "_fight", "report")
    }
    assert touched == {("views/export_log.py", "report")}  # for its dice, in a file that only a GM is given
