"""Run by an earlier release's code: it plays at random, and prints its logs with their views.

Each line of output is one log. Each of its steps is an entry, and what everyone then saw.
"""

import sys
from contextlib import suppress
from random import Random

import msgspec

from engine.refusal import Refusal
from protocol import commands as c
from tests.support.random_play import something_happens
from tests.support.tables import Evening

NAMES = ("Ana", "Ben", "Cy", "Di", "Eve", "Flo")


class Recording:
    def commit(self, decision):
        steps = vars(self).setdefault("steps", [])
        super().commit(decision)
        if (
            len(self.log) > len(steps)
            and not (self.table if sys.argv[1] == "table" else self.club).closed
        ):
            steps.append([self.log[-1], {name: self.view(name) for name in (*NAMES, "nobody")}])
        return self


def table(seed):
    class Recorded(Recording, Evening):
        pass

    evening = Recorded("Ana", "Ben", "hard", seven_zero=True, target=60, starting_hand=3)
    evening.deal(["r1 r2 r7 W4", "r3 g4 b5", "y1 y2 y3"], top="r9")
    rng = Random(seed)
    for _ in range(400):
        if not evening.table.closed:
            something_happens(evening, rng, 0.1)
    return evening


def club(seed):
    from tests.support.clubs import GameNight

    class Recorded(Recording, GameNight):
        pass

    rng, night = Random(seed), Recorded(*NAMES)
    night.send("Ana", c.SetTitle("Ana’s club"))
    for number in range(150):
        name, id = rng.choice(NAMES), f"m{rng.randint(1, 8)}"
        host = night.club.members[night.club.host].player
        sender, command = rng.choice(
            [
                *[
                    (name, one)
                    for one in (
                        c.Say("Hi"),
                        c.Rename(None if name == "Ana" else f"N{number}", 3),
                        c.SitOut(False),
                    )
                ],
                *[(host, one) for one in (c.SeatAll(), c.SeatAll(True), c.SetTournament(1))],
                *[
                    (host, one)
                    for one in (c.Remove(who=id), c.Readmit(id), c.SetRole(id, "cohost"))
                ],
                (host, c.GiveTime(id, "double")),
                (name, c.Leave() if len(night.club.members) > 3 else c.Silence(True)),
            ]
        )
        # That release went on showing the old name of someone who was let back under a new one.
        if type(command) is c.Remove and getattr(night.club.members.get(id), "face", None):
            continue
        with suppress(Refusal):
            night.wait(0.001).send(sender, command)
        with suppress(Refusal, ValueError):  # a table that everyone has left has no winner
            rng.choice([night.join, night.join, night.drop, lambda _: night.finish()])(name)
    return night


if __name__ == "__main__":
    for seed in range(6):
        played = {"table": table, "club": club}[sys.argv[1]](seed)
        sys.stdout.buffer.write(msgspec.json.encode(played.steps) + b"\n")
