"""Every feature at once: people, devices, clubs and the operator, with time, drops and restarts."""

from collections import Counter
from typing import get_args

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from protocol import commands as c
from protocol.commands import Command
from tests.combined import steps
from tests.combined.commands import MAKERS
from tests.combined.world import World

COMMANDS = get_args(Command)
RARE = (
    *("a match's end", "a club match's end", "a tournament's final"),
    *("vouching in a table", "vouching in a club", "a dismissed report"),
    *("a kill while someone is being erased", "a kill while someone is being banned"),
    *("taking back in a table", "taking back in a club", "an intruder as host"),
    *("a search for an erased name", "a deal to someone who is away", "a return from sleep"),
    *("a host who sits out", "a match that counts for nobody"),
)
STEPS_A_RUN = 150
SHORT_RUNS = 100


class Evenings(RuleBasedStateMachine):
    """The world checks every invariant after each command, drop, wait and restart."""

    def __init__(self, reached):
        super().__init__()
        self.reached, self.world, self.failed = reached, None, False

    # Only booleans: Hypothesis mixes constants from whatever is imported into its numbers, so those
    # would change with the other tests in the process.
    @initialize(bits=st.tuples(*[st.booleans()] * 32))
    def open(self, bits):
        self.world = World(sum(bit << place for place, bit in enumerate(bits)), self.reached)
        self.take(steps.begin)

    # One rule, because Hypothesis cannot weigh rules, and matches would seldom end.
    @rule(luck=st.booleans())
    def step(self, luck):
        rng = self.world.rng
        rng.seed(rng.getrandbits(64) + luck)
        self.take(*rng.choices(list(steps.STEPS), list(steps.STEPS.values())))

    def teardown(self):
        if self.world:
            try:
                if not self.failed:
                    self.take(steps.play_everything_out)
            finally:
                self.world.close()

    def take(self, step):
        try:
            step(self.world)
        except BaseException as error:
            self.failed = True
            error.add_note("\n".join(["The last that happened:", *self.world.story[-40:]]))
            raise


def play_alone(reached):
    """Chance seldom leaves one person with bots for long enough to ask for a hint."""
    world = World(0, reached)
    try:
        person = world.people[0]
        tab = world.arrive(person, c.Create(person.name, person.token, bots=("easy",)))
        world.send(tab, c.Hurry())
        while "hint" not in tab.view["may"]:
            world.wait(1)
        world.send(tab, c.AskHint())
    finally:
        world.close()


def seek_the_rare(reached, wanted):
    """Make short runs in which every kind of step is as likely, until nothing is left unreached."""
    for seed in range(SHORT_RUNS):
        if all(reached[name] for name in wanted):
            return
        world = World(seed, reached)
        try:
            steps.begin(world)
            for step in world.rng.choices(list(steps.STEPS), k=STEPS_A_RUN // 5):
                step(world)
        finally:
            world.close()


def test_every_command_can_be_drawn():
    assert set(MAKERS) == set(COMMANDS)


@pytest.mark.slow
@pytest.mark.parametrize("runs", [16, pytest.param(60, marks=pytest.mark.soak)])
def test_whatever_happens_the_server_keeps_its_invariants(runs):
    reached = Counter()
    chosen = settings(max_examples=runs, stateful_step_count=STEPS_A_RUN, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Evenings(reached), settings=chosen)
    play_alone(reached)
    wanted = [*RARE, *(command.__name__ for command in COMMANDS)]
    seek_the_rare(reached, wanted)
    assert not [name for name in wanted if not reached[name]], reached
