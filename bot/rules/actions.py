"""The two actions that every rule set has, each in its own way."""

from dataclasses import dataclass

from bot.rules.play import Move, Play, Ref


@dataclass(frozen=True)
class Strike(Move):
    """/attack."""

    target: Ref
    actor: Ref | None = None
    type: str | None = None
    damage: str | None = None
    using: str | None = None
    roll: str | None = None

    def apply(self, play: Play) -> None:
        play.rules.strike(play, self)


@dataclass(frozen=True)
class Act(Move):
    """/act: any other use of the action."""

    description: str
    actor: Ref | None = None

    def apply(self, play: Play) -> None:
        play.rules.act(play, self)
