from tools.costs.__main__ import costs
from tools.costs.script import Size

WRITE_NOTHING = {"ping", "recap", "show_replay", "operate", "watch_players"}


async def test_every_command_is_measured_and_each_that_writes_is_charged():
    found = await costs(Size(members=8, present=6, guests=4, lines=2, moves=10), traced=False)
    assert {name for name, cost in found.items() if not cost.charged} <= WRITE_NOTHING
