"""Bursts, dropped embeds, mentions, uploads and the log, against the stand-in."""

import asyncio

import pytest

from tests.support.standin import payloads
from tests.support.standin.faults import RESET, Call
from tests.support.standin.fights import ANA, BO, CY, card_for, expire_interactions, fail, wait_for_message
from tests.support.standin.members import GM, Members
from tests.support.standin.records import MENU
from tests.support.standin.rest import DEFER_UPDATE, THINK
from tests.support.standin.server import until

pytestmark = pytest.mark.asyncio(loop_scope="module")

JOINERS = range(GM + 11, GM + 17)
PROSE = "Bo *lunges*. " + " ".join(f"Sentence {number} of a long emote." for number in range(110))


def name(member):
    return payloads.user(member)["username"]


def results(table):
    """Return who has joined, in the order of the channel, and the number of messages that said so."""
    posts = [each.text for each in table.channel.public if "joins" in each.text and not each.data["pinned"]]
    return [line.split("**")[1] for text in posts for line in text.splitlines()], len(posts)


async def stored(program, table, count):
    """Wait until the channel has this many steps, and the last one's messages are queued."""
    query = "SELECT count(*) FROM steps JOIN encounters ON id = encounter WHERE channel = ?"
    while await program.query(query, table.channel.id) != [(count,)]:  # noqa: ASYNC110
        await asyncio.sleep(0.02)
    refused = await table.command(GM + 99, "act", description="waits")  # which needs the channel's lock
    await refused.reply()


def hang_next_result(table):
    return fail(table, Call.ANSWER, times=1, words="**", gate=asyncio.Event())


async def joins_behind_a_slow_reply(program):
    """Have everyone press Join while the first one's reply hangs. Return the table, the presses and the delay."""
    table = Members(program.discord, program.discord.add_channel())
    await table.do(GM, "encounter start")
    card = await table.news(lambda message: message.button("Join") and message.data["content"])
    slow, presses = hang_next_result(table), []
    for member in JOINERS:
        presses.append(await table.press(member, card, "Join"))
        await stored(program, table, 1 + len(presses))
    return table, presses, slow


async def test_joins_that_wait_together_share_a_message_and_get_no_other_reply(shared):
    table, presses, slow = await joins_behind_a_slow_reply(shared)
    slow.clear()
    await until(lambda: all(press.response for press in presses))
    await wait_for_message(table, name(JOINERS[-1]))
    assert results(table) == ([name(member) for member in JOINERS], 2)
    assert [press.response for press in presses[1:-1]] == [DEFER_UPDATE] * 4
    assert not any(message.private for press in presses for message in press.replies)


async def test_a_name_that_automod_blocks_does_not_take_the_other_joins_with_it(shared):
    table, _, slow = await joins_behind_a_slow_reply(shared)
    table.channel.banned_word = name(JOINERS[2])
    slow.clear()
    await wait_for_message(table, name(JOINERS[-1]))
    assert results(table)[0] == [name(member) for member in JOINERS if member != JOINERS[2]]


@pytest.mark.parametrize("arrives", [True, False])
async def test_shared_results_are_posted_once_after_a_kill(shared, arrives):
    table, _, slow = await joins_behind_a_slow_reply(shared)
    last = name(JOINERS[-1])
    for call in (Call.ANSWER, Call.FOLLOW_UP):
        fail(table, call, RESET, words=last, applied=arrives)
    held = [fail(table, call, RESET) for call in (Call.HISTORY, Call.POST)]
    slow.clear()
    await until(lambda: held[0].hits)
    shared.kill()
    for fault in shared.discord.faults:
        fault.clear()
    await shared.start()
    await table.do(GM, "combatant add", name="Wolf")
    await wait_for_message(table, "Wolf")
    assert [each for each in results(table)[0] if each != "Wolf"] == [name(member) for member in JOINERS]


async def shared_turn(shared):
    table = Members(shared.discord, shared.discord.add_channel())
    await table.do(GM, "encounter start", enemies="last")
    await table.do(GM, "encounter set", order="free")
    for player, character in ((ANA, "Ana"), (BO, "Bo"), (CY, "Cy")):
        await table.do(player, "join", name=character)
    await table.do(GM, "combatant add", name="Wolf", attacks=0)
    await table.do(GM, "preroll", rolls="Ana=12, Bo=12, Cy=12")
    return table, await table.card()


async def test_picks_that_wait_together_go_into_their_card_and_undo_takes_out_only_the_last(shared):
    table, card = await shared_turn(shared)
    menu, slow = next(card.components(MENU)), hang_next_result(table)
    for count, player in enumerate((ANA, BO, CY), 8):
        await table.pick(player, card, menu, menu["options"][0])
        await stored(shared, table, count)
    slow.clear()
    await table.channel.until(lambda: card.text.count("hits Wolf") == 3)
    await table.do(GM, "undo")
    await table.channel.until(lambda: card.text.count("hits Wolf") == 2)
    assert "Ana hits" in card.text and "Bo hits" in card.text


async def planned_emote_without_embed_links(table, **plan):
    table.channel.no_embeds = True
    await (await table.command(BO, "plan", emote=PROSE, **plan)).reply()
    await table.command(ANA, "next")
    await card_for(table, CY)
    return [each for each in table.channel.public if each.data["content"].startswith("**Bo**\n")]


@pytest.mark.parametrize("plan", [{"action": "attack", "target": "Wolf"}, {"action": "none"}])
async def test_a_planned_emote_is_plain_text_without_embed_links(table, plan):
    posts = await planned_emote_without_embed_links(table, **plan)
    assert " ".join(each.text.splitlines()[1] for each in posts) == PROSE
    assert posts[-1].id < (await card_for(table, CY)).id
    assert all(each.data["content"] or each.data["components"] for each in table.channel.public)


@pytest.mark.parametrize("restored", [True, False])
async def test_a_plain_emote_can_be_taken_down(table, restored):
    await planned_emote_without_embed_links(table, action="none")
    table.channel.no_embeds = not restored
    more = await (await table.press(BO, await card_for(table, CY), "More")).reply()
    chooser = await (await table.press(BO, more, "Emotes")).reply()
    if menu := next(chooser.components(MENU), None):
        chooser = await (await table.pick(BO, chooser, menu, menu["options"][0])).reply()
    await (await table.press(BO, chooser, "Delete")).reply()
    texts = "\n".join(each.text for each in table.channel.public)
    assert "deleted" in texts and "Sentence" not in texts


async def test_a_card_keeps_its_names_when_a_result_is_written_into_it(table):
    card = await card_for(table, ANA)
    menu = next(card.components(MENU))
    await (await table.pick(ANA, card, menu, menu["options"][0])).reply()
    assert card.edits == 1 and card.known == [ANA, BO]


async def test_only_posts_that_ping_and_direct_messages_notify(table):
    assert {(bool(each.pings), each.silent) for each in table.channel.public} == {(True, False), (False, True)}
    expire_interactions(table)
    table.channel.forbidden = True
    await table.command(ANA, "next")
    direct = table.discord.direct(GM)
    await direct.until(lambda: any(str(table.channel.id) in each.text for each in direct.public))
    assert not any(each.silent for each in direct.public)


async def test_an_upload_is_never_the_initial_response(table):
    refused = await table.command(GM, "encounter export")
    assert (await refused.reply()).files and refused.response == THINK


async def test_a_refused_form_is_logged_once_with_discords_text_and_none_of_a_members(shared, table):
    errors = {"components.0.value": 'Value "my secret words" is too long.'}
    fail(table, Call.ANSWER, 400, 50035, errors, times=1)
    before = len(shared.output)
    assert "did not open" in (await (await table.press(ANA, await card_for(table, ANA), "Write")).reply()).text
    [line] = (await until(lambda: shared.output[before:])).splitlines()
    assert f"Discord refused a form (PlanForm) in channel {table.channel.id}: HTTP 400, code 50035" in line
    assert "In components.0.value: Value “…” is too long." in line


async def test_refused_suggestions_are_logged_like_any_other_refusal(shared, table):
    fail(table, Call.ANSWER, 400, 50035, {"choices.0.name": 'Value "my secret words" is too long.'}, times=1)
    before = len(shared.output)
    await table.complete(ANA, "attack", "target", target="W")
    [line] = (await until(lambda: shared.output[before:])).splitlines()
    assert "Discord refused a command's suggestions" in line and "choices.0.name" in line and "secret" not in line


async def test_a_board_without_embed_links_says_so(table):
    table.channel.no_embeds = True
    await table.do(ANA, "next")
    await table.channel.until(lambda: "Embed Links" in table.channel.pinned[0].text)
    table.channel.no_embeds = False
    await table.do(BO, "next")
    await table.channel.until(lambda: "Cy is up" in table.channel.pinned[0].text)
    assert "Embed Links" not in table.channel.pinned[0].text


async def test_a_pick_and_a_done_that_wait_together_share_a_message(shared):
    table, card = await shared_turn(shared)
    menu, slow = next(card.components(MENU)), hang_next_result(table)
    await table.pick(ANA, card, menu, menu["options"][0])
    await stored(shared, table, 8)
    await table.press(ANA, card, "Done")
    await stored(shared, table, 9)
    await table.pick(BO, card, menu, menu["options"][0])
    await stored(shared, table, 10)
    slow.clear()
    first, second = (await wait_for_message(table, "Bo hits")).text.splitlines()[:2]
    assert "Ana" in first and "Bo hits" in second and "Ana hits" in card.text
