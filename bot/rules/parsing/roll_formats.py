"""The lines that games write in chat when someone rolls a die, as data."""

import re
from dataclasses import dataclass

_FIELDS = {
    **{name: rf"(?P<{name}>[0-9]{{1,9}})(?![0-9])" for name in ("count", "sides", "low", "high")},
    "face": r"(?P<face>-?[0-9]{1,9})(?![0-9])",
    "bonus": r"(?: ?(?P<bonus>[-+] ?[0-9]{1,9}))?",
    "to": " ?[-–] ?",
}


@dataclass(frozen=True)
class RollFormat:
    """The regular expressions around the roller's name. One that states no die is FFXIV's 0 to 999."""

    after: str
    before: str = ""
    realms: bool = False  # the name may end in "-Realm"

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf" {self.after.format(**_FIELDS)}(?: ?[.!])?", re.IGNORECASE)

    @property
    def lead(self) -> re.Pattern[str]:
        return re.compile(self.before.format(**_FIELDS), re.IGNORECASE)


# Where two formats match at the same place, the longer match is used.
FORMATS = (
    # The Elder Scrolls Online
    RollFormat("rolls {face} with {count} ?[x×] ?{sides}-sided (?:dice|die){bonus}"),
    RollFormat("rolls {face} out of {low}{to}{high}"),
    RollFormat("obtient {face} avec {count} dés? à {sides} faces{bonus}"),
    RollFormat("lance {face} sur {low}{to}{high}"),
    RollFormat("hat mit {count} {sides}-seitigen Würfeln?{bonus} {face} gewürfelt"),
    RollFormat("würfelt eine {face} von {low}{to}{high}"),
    # World of Warcraft
    RollFormat(r"rolls {face} \({low}{to}{high}\)", realms=True),
    RollFormat(r"obtient un {face} \({low}{to}{high}\)", realms=True),
    RollFormat(r"würfelt\. Ergebnis: {face} \({low}{to}{high}\)", realms=True),
    # Final Fantasy XIV, with the verb forms for one's own roll
    RollFormat(r"rolls? an? {face}(?: \(out of {sides}\))?", before="Random! ?"),
    RollFormat("(?:jette les dés et obtient|jetez les dés et obtenez) {face}"),
    RollFormat("(?:obtient|obtenez) un {face}", before="Lancer d['’]un dé {sides} ?! ?"),
    RollFormat("würfels?t eine {face}"),
    RollFormat("has?t mit dem {sides}-seitigen Würfel eine {face} gewürfelt"),
)
DEFAULT_RANGE = (0, 999)
OWN_ROLL = ("you", "vous", "du")  # in place of a name

TIME = r"(?:\d{4}-\d\d-\d\d[T ])?\d{1,2}:\d\d(?::\d\d(?:\.\d+)?(?:[-+]\d\d:\d\d)?)?(?: ?[AaPp]\.?[Mm]\b\.?)?"
SYSTEM_CHANNEL = r"\[?Syst(?:em|ème)\]? ?:"
# Textures and colours in ESO and WoW, WoW's raid markers, and the private characters that FFXIV uses for icons.
ICON = r"\|[Tt][^|]{1,200}\|t|\|c(?:[0-9a-fA-F]{8}|[0-9a-fA-F]{6})|\|r|\{\w{1,12}\}|[\ue000-\uf8ff]"
# How the games mark what someone says: "Tavi:", FFXIV's "(Tavi)", "<Tavi>" and "Tavi >>", and ESO's log.
SPEAKER = r"[\w\]] ?:|>>|\(\W?[A-Z][^()]*\)|<[^<>]+>|\d,[^,]+,"
