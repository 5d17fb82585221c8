"""These trials run `four-colors` commands, so each includes Python's start."""

from typing import Final

from server import codes
from tools.bench.support.clients import token
from tools.bench.support.costs import command_cost
from tools.bench.trials.site import Site, words

_BOT_FILE: Final = """from four_colors import moves

def choose(view, events):
    if view.playable:
        return moves.Play(view.playable[{place} % len(view.playable)], color="r")
    return moves.Draw()
"""


async def run_each(site: Site) -> None:
    size, copy = site.size, site.folder / "copy.db"
    store = ("--store", site.folder / "t.db")
    bots = [site.folder / f"bot{number}.py" for number in range(size.bots)]
    for place, file in enumerate(bots):
        file.write_text(_BOT_FILE.format(place=place))
    club = (await site.enter("create_club", title=words(2), name=words(1))).view["code"]
    for sizes, *command in (
        ("moves", "verify", site.replay_file),
        ("moves", "review", site.replay_file),
        ("players", "backup", copy, *store),
        ("players", "restore", copy, "--store", site.folder / "restored.db"),
        ("players", "board", "list", *store),
        ("players", "ban", codes.hashed(token(1)), *store),
        ("players", "close", club, *store),
        ("present", "notice", words(5), *store),
        ("rounds", "simulate", "--bots", "hard,normal,easy", "--rounds", size.rounds),
        ("bots", "tournament", *bots, "--rounds", 20),
    ):
        site.note(f"`{command[0]}`", "command line", str(sizes), await command_cost(*command))
