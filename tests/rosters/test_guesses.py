"""Real lists, each with the combatants that it means."""

import pytest

from bot.rosters import RosterError, read_file, read_text
from bot.rosters.draft_edits import choose_event
from tests.support.sample_rosters import ID


def brief(recruit):
    """Such as "+Ana 4" for a player, and "Rat x3 1 hidden" for enemies."""
    player = recruit.side == "players" or (recruit.side is None and recruit.owner)
    parts = [recruit.count and f"x{recruit.count}", recruit.health, recruit.type, recruit.hidden and "hidden"]
    return " ".join(["+" * bool(player) + recruit.name, *map(str, filter(None, parts))])


def summary(roster):
    return ", ".join(map(brief, roster.specs))


CLEAR = {
    "Enemies: Ghoul\nHidden enemies:\n- 2x Wraith\n- Lich, 9 hp": "Ghoul, Wraith x2 hidden, Lich 9 hidden",
    "Players: Ana, Bo Hidden enemies: Lich, 2x Wraith": "+Ana, +Bo, Lich hidden, Wraith x2 hidden",
    "Enemies:\nLich (secret)\nRat, hidden: no": "Lich hidden, Rat",
    "Name,HP,Visible to players?\nGhoul,3,yes\nLich,9,no": "Ghoul 3, Lich 9 hidden",
    "Name,Invisible?\nGhoul,\nLich,x": "Ghoul, Lich hidden",
    "Players: Ana, Ally, Max, Char\nEnemies: Rat": "+Ana, +Ally, +Max, +Char, Rat",
    "Ana, Bo and Cy": "Ana, Bo, Cy",
    "Enemies:\n3x Rat (2hp) + 1x Lich (8hp)": "Rat x3 2, Lich 8",
    "Hidden enemies:\nWraith\n\nName,HP\nLich,9": "Wraith hidden, Lich 9 hidden",
    "Character\nLich": "Lich",
    "Char\nMax\nAlly": "Char, Max, Ally",
    "Name,Side\nMax,PC\nChar,PC": "+Max, +Char",
    "Players:\nAna\nWill Turner\nCy the Bold\n#1 Bo": "+Ana, +Will Turner, +Cy the Bold, +Bo",
    "Players:\n✅ Ana\n✅ Bo": "+Ana, +Bo",
    "Players:\n\nAna\n\nEnemies:\n\nRat": "+Ana, Rat",
    "Nom;Camp;PV;Nombre\nLoup;ennemi;9;2\nAna;joueur;4;": "Loup x2 9, +Ana 4",
    "Name,HP,Wave\nRat,2,": "Rat 2",
    "Enemies (hidden):\n- Rat\nPlayers:\n- Ana": "Rat hidden, +Ana",
    "Name,Notes\nCave troll,\nOgre,tank": "Cave troll, Ogre",
    "Name,HP,Level,Loot\nRat,2,1,50 gold": "Rat 2",
    'Name,HP\n"Aldric, the Bold",4\nRat (big),2\nImp,1': "Aldric, the Bold 4, Rat (big) 2, Imp 1",
    "| Name       |  Size |\n| ---------- | :---: |\n| Cave troll | large |": "Cave troll",
    "nom,niveau,pv\nLoup,1,9": "Loup 9",
    "Players:\nAna\n\nName,HP\nRat,2": "+Ana, Rat 2",
    "Cave Troll\nGhoul x2\n\nGiant cave spider": "Cave Troll, Ghoul x2, Giant cave spider",
    "# Crypt\nEnemies:\nCave spider\nOgre 9 hp and 2 x Wolf": "Cave spider, Ogre 9, Wolf x2",
    "Crypt night\n\nName,Side,HP,Notes\nRat,Enemy,2,bites": "Rat 2",
    "Name,Class,HP\nOrc,fighter,7 (2d6)": "Orc 7",
    "Enemies:\n- Ogre 8/8\n- Rat (2/2)\nTroll - 30/30": "Ogre 8, Rat 2, Troll 30",
    "Enemies:\nRat 1\nRat 2\nGoblin #1\nGoblin #2": "Rat 1, Rat 2, Goblin #1, Goblin #2",
    "Enemies:\nWraith (hidden), Ghost": "Wraith hidden, Ghost",
    "Enemies: Ogre (weak: fire), Goblin": "Ogre, Goblin",
    "Players: Ana\nBoss: Lich (20hp)\nAdds: Imp, Bat": "+Ana, Lich 20, Imp, Bat",
    "Players:\nUnit 7 (6 hp)\nSam99 (5 hp)": "+Unit 7 6, +Sam99 5",
    "Players:\nAna\nAdds:\n3x Imp": "+Ana, Imp x3",
    "Name;Seite;LP;Anzahl\nWolf;Gegner;9;2": "Wolf x2 9",
    "Nombre,Bando,Vida,Cantidad\nLobo,enemigo,9,2": "Lobo x2 9",
}

SIGN_UP_EXPORT = f"""-- start --
Name,Date,Created by
Crypt night,7-5-2031,Vic

Role,Spec,Name,ID,Status
Tank,Shield,Ana,{ID},active
Absence,Absence,Cy,{ID + 1},active
-- end --"""
STAT_BLOCKS = """### Goblin
*Small humanoid (goblinoid), neutral evil*
**Armor Class** 15 (leather armor, shield)
**Hit Points** 7 (2d6)
Skills Stealth +6
Challenge 1/4 (50 XP)
Nimble Escape. It can slip away.
Actions
Scimitar. Melee Weapon Attack: +4 to hit.

### Bog Imp
**CR**: 1/2
- **HP**: 5 (2d4)"""

# Each with what the draft must quote.
GUESSED = [
    # Any heading after a secret one.
    ("Hidden enemies:\nWraith\nBoss:\nLich", "Wraith hidden, Lich hidden", "Boss"),
    ("Hidden enemies:\nWraith\nEnemies:\nRat", "Wraith hidden, Rat", "Enemies"),
    # A column that is not used.
    ("Name,HP,Notes\nRat,3,\nLich,9,reinforcement", "Rat 3, Lich 9 hidden", "Notes"),
    ("Name,Side,Notes\nLich,Enemy,reinforcement", "Lich hidden", "Notes"),
    ("Name,Side,Notes\nLich,Enemy,arrives round 3", "Lich hidden", "round 3"),
    ("Name,Side,On map\nRat,Enemy,yes\nLich,Enemy,no", "Rat, Lich", "On map"),
    ("Nome;PV;Lado\nAna;3;Jogador\nLobo;4;Inimigo", "Ana 3, Lobo 4", "Lado"),
    ("Name,Ally?\nAna,yes\nLich,no", "Ana, Lich", "Ally?"),
    ("Name,Wounds,Number of models\nRat,1,5", "Rat", "Number of models"),
    ("Name,HP,Faction\nAna,3,Alliance\nLich,9,Scourge", "Ana 3, Lich 9", "Faction"),
    ("Name,Character\nSam,Ana", "Ana", "Name"),
    # Words that may be a remark.
    ("Enemies:\nLich, weak: fire, arrives later", "Lich hidden", "arrives later"),
    ("Enemies:\nLich, weak: fire, very angry", "Lich", "very angry"),
    ("Enemies:\nLich arrives round 3", "Lich hidden", "round 3"),
    ("Name,HP\nLich waits down below,9", "Lich waits down below 9", "down below"),
    ("- Rat\n  - bites\n- Bat\nSee you at eight", "Rat, Bat", "bites"),
    ("Enemies:\nGhoul\nLich\nhidden", "Ghoul hidden, Lich hidden", "hidden"),
    ("Enemies:\nLich\nhidden\nPlayers:\nAna", "Lich hidden, +Ana", "hidden"),
    # A mark that only some names carry.
    *((f"Enemies:\nGhoul\n{name}", "Ghoul, Lich", "Lich") for name in ("(Lich)", "[Lich]", "*Lich*", "✅ Lich")),
    *((f"Name,HP\nRat,1\n{name},9", f"Rat 1, {name} 9", name) for name in ("Lich*", "👻 Lich", "(Lich)")),
    # Where a section may start or end.
    ("Players:\nAna\nBo\n\nWolf x3\nBear", "+Ana, +Bo, Wolf x3, Bear", "Wolf"),
    ("Players:\nAna\n\nBo", "+Ana, +Bo", "Bo"),
    ("Players:\nAna\nWolf x3", "+Ana, +Wolf x3", "Wolf"),
    ("Crypt Fight\nGhoul x2\nLich", "Ghoul x2, Lich", "Crypt Fight"),
    # Numbers that stay in a name, or may be something else.
    *((f"Enemies:\n{name}", name, name) for name in ("Agnes +1", "Ogre 30", "2-3 Wolves", "Goblin CR 1/4", "Imp -1")),
    ("Name,HP\nGoblin 3,7", "Goblin 3 7", "Goblin 3"),
    ("Enemies:\n2d4 Kobolds", "Kobolds", "2d4"),
    ("Enemies:\nBats (2d6)", "Bats", "2d6"),
    ("Enemies:\nOgre 5/8", "Ogre 8", "5/8"),
    ("Enemies:\nOgre, weak: fire x2", "Ogre x2", "x2"),
    # Counts in a comma list.
    ("Bandit Captain (8hp), 4 bandits (2hp), 3 Lizardmen", "Bandit Captain 8, bandits x4 2, Lizardmen x3", "4 bandits"),
    ("Enemies:\n- Ogre, 4 goblins and two wolves", "Ogre, goblins x4, wolves x2", "two wolves"),
    ("Players: Ana\nCultists: Vex, Mor", "+Ana, Vex, Mor", "Cultists"),
    # Players and their characters.
    ("@Ash as Maren, Cora (playing Lyra), @Bo Vale plays Kael", "+Maren, +Lyra, +Kael", "Cora"),
    ("Players:\n1. Ash as Maren Ashdown (6hp)\n2. Di is playing Vex", "+Maren Ashdown 6, +Vex", "Ash"),
    ("Enemies:\nMimic (as Chest)", "Mimic", "as Chest"),
    *(
        (f"Sign-ups:\n1. Ana\n{waiting}Cy", "+Ana", "Cy")
        for waiting in ("Waiting list:\n1. ", "\nWaiting list\n", "**Wait list (if a spot opens)**\n", "Waitlist - ")
    ),
    ("Ogre\nLarge giant\nAC 16\nHP 45\nAttack: club +6\n\nImp\nAC 15\nHP 7", "Ogre 45, Imp 7", "Large giant"),
    # A label before a name, and a count in words.
    ("Enemies:\nTroll\n\nFinal boss: Banshee", "Troll, Banshee", "Final boss"),
    ("Enemies:\nTroll\nOgre: Regenerates", "Troll, Ogre", "Regenerates"),
    ("Enemies:\nMinions: 4 Imps\nMini-boss: Hag\nLeader: Troll\nBBEG: Lich", "Imps x4, Hag, Troll, Lich", "BBEG"),
    ("Enemies:\nTroll: Big and slow", "Troll", "Big and slow"),
    ("Enemies:\nA dozen Imps\nPair of Bats\nOgre, a couple of Rats", "Imps x12, Bats x2, Ogre, Rats x2", "dozen"),
    *((f"Enemies:\n{name}", name, name) for name in ("A few Imps", "Pack of Wolves", "Half a dozen Rats")),
    # The rest.
    ("Enemies:\nRat\nReinforcements (hidden):\n- Lich\nWave 2:\n- Imp", "Rat, Lich hidden, Imp hidden", "Wave 2"),
    ("Enemies:\n- Rat\n**Secret boss**\n- Lich", "Rat, Lich hidden", "Secret boss"),
    ("Enemies:\nRat\nHidden: Lich, Imp", "Rat, Lich hidden, Imp hidden", "Hidden"),
    ("Enemies:\nRat\n||Lich\nImp||\nBat", "Rat, Lich hidden, Imp hidden, Bat", "Lich"),
    ("Rat\nLich - don't tell the players\n🤫 Imp\nOrc [GM only]", "Rat, Lich hidden, Imp hidden, Orc hidden", "GM"),
    ("Rat\nWolf, Bear (both hidden)", "Rat, Wolf hidden, Bear hidden", "Wolf"),
    ("Enemies: Rat, ||Lich||, Bat", "Rat, Lich hidden, Bat", "Lich"),
    ("Rat\nHidden until round 3\nLich", "Rat hidden, Lich hidden", "until round 3"),
    ("Name,Hidden from players\nLich,until round 2\nRat,", "Lich hidden, Rat", "round 2"),
    ("Name,Visibility\nLich,GM\nRat,All", "Lich hidden, Rat", "GM"),
    ("Players: Ana, Hunter, Bo", "+Ana, +Hunter, +Bo", "Hunter"),
    ("Name,Race,Class,HP\nAna,Elf,Ranger,24", "+Ana 24", "Race"),
    ("Rat\nInvisible Stalker", "Rat, Invisible Stalker", "Stalker"),
    ("Name,HP,Notes\nRat,3,\nLich,9,hidden until round 3", "Rat 3, Lich 9 hidden", "until round 3"),
    ("Name,HP\nLich (hidden),9\n||Imp||,2", "Lich 9 hidden, Imp 2 hidden", "Imp"),
    ("Name,Hidden\nLich,later", "Lich hidden", "later"),
    ("Sign-ups:\n1. Ana\n2. Bo - Paladin\n3. TBD\n\nEnemies:\nGhoul x2", "+Ana, +Bo, Ghoul x2", "TBD"),
    ("Ana\nBo\nEnemies:\nRat", "+Ana, +Bo, Rat", "Ana"),
    ("Ana\nBo\nvs\nWolf x2", "+Ana, +Bo, Wolf x2", "Bo"),
    ("Players:\nAna\nUndead:\nGhoul", "+Ana, Ghoul", "Undead"),
    ("Players:\nAna\nPlease be on time\nEnemies:\nGhoul\nCan't make it:\nCy", "+Ana, Ghoul", "Please be on time"),
    ("✅ Accepted (2/10)\nAna\n❌ Declined (1)\nCy\n❓ Tentative\nDi", "+Ana", "Cy"),
    ("Friday raid\n1. Ana\nReserves\n1. Cy", "+Ana", "Cy"),
    ("Tanks (2)\n1 Ana\n2 Bo\nBench (1): Di", "+Ana, +Bo", "Di"),
    ("Players:\nAsh, Paladin\nBo: Rogue\nCy (maybe)\n~~Di~~", "+Ash, +Bo", "Paladin"),
    ("Players:\n@Ash Vale\nBo @sam", "+Ash Vale, +Bo", "@sam"),
    ("Players:\nAna\nana", "+Ana", "ana"),
    (f"Players:\n- Ana\n- <@{ID}>", "+Ana", str(ID)),
    ("Enemies:\nWolf\nAttending:\nAna\nRewards:\nSword", "Wolf, +Ana", "Sword"),
    ("Enemies:\nWolf\nRewards: 50 gold\nBear", "Wolf, Bear", "50 gold"),
    ("Ogre and 2 x Wolf", "Ogre, Wolf x2", "Ogre"),
    ("Wolf, Bear, Imp (2 hp each)", "Wolf 2, Bear 2, Imp 2", "Bear"),
    ("Ghoul 1-4\n3 Rats\nBo (6)", "Ghoul x4, Rats x3, Bo 6", "Ghoul 1-4"),
    ("Zombie, 11 hp\nZombie, 15 hp", "Zombie x1 11, Zombie x1 15", "Zombie"),
    ("Goblins (4): AC 6 [13], HD 1-1 (3hp), THAC0 19", "Goblins x4 3", "THAC0"),
    ("Ana Bo Cy", "Ana Bo Cy", "Ana Bo Cy"),
    (STAT_BLOCKS, "Goblin 7, Bog Imp 5", "Scimitar"),
    (SIGN_UP_EXPORT, "+Ana", "Cy"),
    ("Name,Role,Class,Rank\nAna,Healer,Druid,Officer", "+Ana", "Rank"),
    ("Timestamp,Your name,Your character's name?,Can you attend?\n1/2,Sam,Ana,Yes\n1/2,Tom,Bo,No", "+Ana", "Bo"),
    ("Name,Type,HP\nGhoul,Undead,9", "Ghoul 9", "Type"),
    ("Name,HP,Attacks\nGhoul,3,Claw then bite\nOrc,4,+2", "Ghoul 3, Orc 4", "Claw"),
    ("Timestamp,Player Name,Pronouns\n3/4/2031 10:00,Ana,she", "+Ana", "Timestamp"),
    ("Beast,HP\nWolf,4", "Wolf 4", "Beast"),
    ("Name,Side\nBo,neutral", "Bo", "neutral"),
    ("Name,Player\nBo,@sam", "+Bo", "@sam"),
    ("Name,HP\nAna,4\n,5\nTotal,9", "Ana 4", "Total"),
    ("Name,Weak\nBo,silver,fire", "Bo", "column 3"),
    ("Name,HP\nAna,4\nBo;4", "Ana 4, Bo;4", "Bo;4"),
    ("Name   HP  Qty\nAna        2", "Ana 2", "Ana"),
    ("Number,Name\n1,Ana\n2,Bo\n3,Cy", "Ana, Bo, Cy", "Number"),
]


@pytest.mark.parametrize("text", CLEAR)
def test_what_is_clear_needs_no_guess(text):
    roster = read_text(text)
    assert (summary(roster), roster.guesses) == (CLEAR[text], ())


@pytest.mark.parametrize(("text", "meant", "quoted"), GUESSED, ids=lambda value: value[:30])
def test_a_guess_is_the_likely_one_and_is_owned_up_to(text, meant, quoted):
    roster = read_text(text)
    assert summary(roster) == meant
    assert any(quoted in guess.text for guess in roster.guesses if guess.field is None)


@pytest.mark.parametrize(
    "rest",
    [
        *("Wraith, Ghost (hidden)", "Wraith and Ghost - hidden", "(hidden) Wraith, Ghost", "🤫 Wraith, Ghost"),
        *("2x Wraith (3hp), Ghost (4 hp, hidden)", "Wraith,\nGhost (hidden)", "Wraith, Ghost\n  - hidden"),
        *("Wraith (hidden)\n- Ghost", "**Wraith (hidden)**\nGhost", "In the crypt (hidden): Wraith, Ghost"),
        *("Wave 2:\nWraith\nGhost", "Wave 2 - Wraith, Ghost", "- Wave 2\n  - Wraith\n  - Ghost"),
        *("Reinforcements (round 3):\nWraith\nGhost", "Reserves (hidden): Wraith, Ghost", "Then: Wraith, Ghost"),
        *("**Second wave**\nWraith\nGhost", "When the bell rings:\nWraith\nGhost", "Enemies (wave 2):\nWraith, Ghost"),
        *("Wraith (shows up in round 3)\nGhost - R3", "Wraith (when the ogre dies)\nGhost shows up later"),
        *("Then Wraith\nFinally the Ghost", "2. Then Wraith\n3. Ghost", "and then a Wraith, followed by Ghost"),
        *("Secret boss: Wraith\nGhost", "Wraith / Ghost (hidden)", "Wraith/Ghost (hidden)", "Summons: Wraith\nGhost"),
        *("Backup:\nWraith, 9hp, hidden\nGhost", "Summons:\nWraith x2\nGhost", "In the cellar:\nWraith\nGhost"),
        "Wraith\nGhost\nNote: the wraith and the ghost are hidden",
    ],
)
def test_a_shared_secret_or_a_later_wave_is_a_draft_with_all_of_them_hidden(rest):
    roster = read_text(f"Enemies:\nOgre\n{rest}")
    assert [(each.name, each.hidden) for each in roster.specs] == [
        ("Ogre", False),
        ("Wraith", True),
        ("Ghost", True),
    ]
    assert any(guess.field is None for guess in roster.guesses)


@pytest.mark.parametrize(
    "remark",
    [
        *(" (both hidden)", "\n(all hidden)", "\nLast two hidden", "\nThese are secret"),
        *("\n(last two are hidden)", "\n[Last two hidden]", "\n(keep them hidden)"),
    ],
)
def test_a_secret_that_names_nobody_hides_every_enemy(remark):
    roster = read_text(f"Players:\nAna\nEnemies:\nWraith\nGhost{remark}")
    assert summary(roster) == "+Ana, Wraith hidden, Ghost hidden" and roster.guesses


@pytest.mark.parametrize(
    "text",
    [
        "Name,HP,Wave\nOgre,8,1\nLich,9,2",
        "Name,HP,Reinforcement?\nOgre,8,no\nLich,9,yes",
        "Name,HP,Trigger\nOgre,8,\nLich,9,Ogre at half",
        "Name,HP,When\nOgre,8,\nLich,9,after Ogre",
        "Name,HP,Side,Entrance\nOgre,8,enemy,start\nLich,9,enemy,half hp",
        "Name,HP,Side,Timing\nOgre,8,enemy,start\nLich,9,enemy,midway",
        "Name,HP,Notes\nOgre,8,a big ogre\nLich,9,follows the ogre",
        "Name,HP,Notes\nOgre,8,\nLich,9,once the bell rings",
        "Name,HP\nOgre,8\nWave 2,\nLich,9",
        "Name,HP\nOgre,8\nLich (round 3),9",
    ],
)
def test_a_table_s_later_wave_is_a_draft_and_hidden(text):
    roster = read_text(text)
    assert summary(roster) == "Ogre 8, Lich 9 hidden" and roster.guesses


@pytest.mark.parametrize("text", ["Ogre\nAC 16\nHP 45", "Ogre\n16 AC\n45 HP", "- Ogre\n- AC 16\n- HP 45"])
def test_a_stat_block_may_give_each_number_a_line(text):
    [ogre] = read_text(text).specs
    assert (ogre.name, ogre.health, ogre.sheet) == ("Ogre", 45, {"ac": "16"})


@pytest.mark.parametrize(
    "text",
    [
        'Name,Resist\nWight,"fire, piercing from mundane arms and armour"',
        'Name,Resist\nWight,"fire (mundane), piercing"',
        "Name,Resist\nWight,fire and piercing blows of mundane make",
        "Wight, resist: fire, piercing from mundane arms",
        "Wight, resist: fire (mundane), piercing",
        "Wight, resist: fire, piercing - mundane only",
    ],
)
def test_a_damage_type_counts_without_its_remark(text):
    roster = read_text(text)
    assert roster.specs[0].resist == "fire, piercing"
    assert any("mundane" in guess.omitted for guess in roster.guesses)


def test_an_event_column_tells_events_apart():
    roster = read_text("Name,Side,Event\nAna,PC,Mill\nBo,PC,Mill\nAna,PC,Crypt")
    assert [event.title for event in roster.events] == ["Mill", "Crypt"]
    assert [summary(choose_event(roster, [place])) for place in (0, 1)] == ["+Ana, +Bo", "+Ana"]


def test_a_sign_up_gives_its_owners():
    assert read_text(SIGN_UP_EXPORT).specs[0].owner == ID


@pytest.mark.parametrize(
    ("text", "sheet", "field"),
    [
        ("Enemies:\nWraith, AC 3 [16], 22 hp", {"ac": "3"}, "ac"),
        ("Name,AC\nDragon,19 (natural)", {"ac": "19"}, "ac"),
        ("Name,Side,Class\nAna,PC,Paladin", {}, "class"),
        ("Name,Weapon,Damage\nOrc,Axe,1d8+1 slashing", {"damage": "1d8+1"}, "weapon"),
        ("Name,STR\nOrc,16", {}, "stats"),
    ],
)
def test_a_doubt_about_a_sheet_names_its_field(text, sheet, field):
    roster = read_text(text)
    assert (roster.specs[-1].sheet, [guess.field for guess in roster.guesses]) == (sheet, [field])


@pytest.mark.parametrize("filename", ["secret_reinforcements.csv", "HiddenFoes.txt"])
def test_a_file_named_as_a_secret_hides_its_enemies(filename):
    roster = read_file(filename, b"Name,Side\nAna,PC\nLich,Enemy")
    assert (summary(roster), [guess.text for guess in roster.guesses]) == ("+Ana, Lich hidden", [f'"{filename}"'])


def test_western_names_in_windows_1252_are_clear():
    roster = read_file("list.csv", "Name\nÉowyn\nZoë\nRené".encode("cp1252"))
    assert (summary(roster), roster.guesses) == ("Éowyn, Zoë, René", ())


@pytest.mark.parametrize(
    "data",
    [
        "Name\nВампир".encode("cp1251"),
        "Name\nDvořák".encode("cp1250"),
        "Name\nRené".encode("mac_roman"),
        "Zoë\n".encode() + "Éa\n".encode("cp1252"),
    ],
)
def test_garbled_letters_are_a_guess(data):
    assert any("garbled" in guess.why for guess in read_file("list.txt", data).guesses)


def test_a_refusal_names_five_bad_lines_and_keeps_the_text():
    text = "Name,HP\n" + "\n".join(f"Rat {number},lots" for number in range(8))
    with pytest.raises(RosterError) as refusal:
        read_text(text)
    assert [line[:6] for line in str(refusal.value).splitlines()] == [f"Line {number}" for number in range(2, 7)]
    assert refusal.value.text == text
