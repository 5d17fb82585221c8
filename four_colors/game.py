"""One round in Python, with no server and no clock."""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from random import Random
from typing import Any, Final, Self

import msgspec

from engine import facts as f
from engine import scoring, teams
from engine.bots import STRATEGIES
from engine.cards import COLOR, COLORS, POINTS, in_order
from engine.decide import work_out
from engine.house.same_number import on_top
from engine.refusal import Refusal
from engine.round import Round, deal_cards
from engine.rules import PRESETS, Rules
from engine.shuffle import commitment
from engine.sight import RECALL, sight
from four_colors.imagining import imagined
from four_colors.legal import PLAIN, legal_moves
from four_colors.moves import Challenge, Draw, Keep, Move, Play
from protocol.events import Event, events_so_far, round_events
from protocol.round_view import own_fields, public_fields
from protocol.view import Level, Result, SeatView, View

_KEYS: Final = ("0", "1", "2", "3")
_NAMES: Final = ("Seat 0", "Seat 1", "Seat 2", "Seat 3")
_LEVELS: Final = ("easy", "normal", "hard")
_ACTIONS: Final[dict[type, type[f.Draw | f.Keep | f.Challenge]]] = {
    Draw: f.Draw,
    Keep: f.Keep,
    Challenge: f.Challenge,
}


class Game:
    """One round, on the engine that the server uses. Seats count from 0, and seat 0 leads.

    >>> game = Game(players=2, rules=Rules(stacking=True), seed=1)
    >>> while not game.over:
    ...     game.apply(game.suggest("normal"))
    >>> len(game.winners)
    1

    The same seed and moves give the same round. With no seed, one is chosen at random. There is
    no clock, and each last card is called for you.
    """

    __slots__ = ("_events", "_facts", "_own", "_round", "_told")

    def __init__(
        self, players: int = 2, rules: Rules | None = None, seed: int | None = None
    ) -> None:
        if type(players) is not int or not 2 <= players <= 4:
            raise ValueError(f"a game has 2, 3 or 4 players, not {players!r}")
        text = secrets.token_hex(32) if seed is None else sha256(f"{seed}".encode()).hexdigest()
        self._begin(Round.dealt(deal_cards(_checked(rules), tuple(range(players)), 0, text)))

    @classmethod
    def imagine(cls, view: View, events: Sequence[dict[str, Any]], seed: int | None = None) -> Self:
        """A round that agrees with all that one seat has seen. `seed` deals the hidden cards.

        `four_colors.imagining.imagined` says what is inferred about them, and what is not.

        >>> game = Game(seed=1)
        >>> Game.imagine(game.view(0), game.events, seed=3).moves() == game.moves()
        True
        """
        return cls._from_round(imagined(view, events, seed), events)

    @classmethod
    def _from_round(cls, round: Round, events: Sequence[dict[str, Any]] | None = None) -> Self:
        """`events` are those that led to `round`, if its history does not hold them."""
        game = cls.__new__(cls)
        game._begin(round, events)
        return game

    def _begin(self, round: Round, events: Sequence[dict[str, Any]] | None = None) -> None:
        self._round = round
        self._own: dict[str, Any] | None = None  # of the seat on turn, for `view` and `moves`
        self._events = _as_sent(events_so_far(round)) if events is None else list(events)
        self._facts = list(round.history)  # a round's own history would be copied by each move
        self._told = len(self._facts)  # the rest become events only when someone asks

    @property
    def over(self) -> bool:
        """Whether the round has ended."""
        return self._round.end is not None

    @property
    def turn(self) -> int:
        """The seat that moves next. Once the round is over, the one whose turn was last."""
        return self._round.turn

    @property
    def winners(self) -> tuple[int, ...]:
        """The seat that went out, or both partners in a team game. Empty until then."""
        return scoring.winners(self._round.end) if self._round.end else ()

    @property
    def points(self) -> int:
        """What the winners score: the worth of the cards that the others still hold."""
        return self._round.end.points if self._round.end else 0

    @property
    def events(self) -> list[dict[str, Any]]:
        """All that everyone has seen happen, oldest first, as a live bot gets it.

        >>> Game(seed=1).events
        [{'type': 'dealt', 'lead': 0, 'cards': ['W', 'rR', 'r3']}]
        """
        if untold := self._facts[self._told :]:
            self._events += _as_sent(round_events(untold))
            self._told = len(self._facts)
        return self._events.copy()

    def view(self, seat: int) -> View:
        """What `seat` can see, as at a live table. Clocks, chat and the like are left empty.

        >>> view = Game(seed=1).view(0)
        >>> len(view.hand), view.seats["1"].cards
        (7, 7)
        """
        round = self._round
        if seat not in round.seats:
            raise Refusal("not_seated", f"The seats are {round.seats}, and not {seat!r}.")
        end, rules = round.end, round.deal.rules
        sides, seats = teams.sides(rules), {}
        for each in round.seats:
            seats[_KEYS[each]] = SeatView(
                _NAMES[each],
                len(round.hands[each]),
                scoring.points_for(end, each) if end else 0,
                called=each in round.called and not end,
                catchable=each in round.exposed,
                team=sides[each],
            )
        return View(
            phase="round_over" if end else "playing",
            step=round.step,
            host=-1,
            rules=rules,
            seats=seats,
            round=1,
            result=_result(round, end) if end else None,
            **public_fields(round, not end),
            **(self._on_turn() if seat == round.turn else own_fields(round, seat)),
        )

    def _on_turn(self) -> dict[str, Any]:
        self._own = self._own or own_fields(self._round, self._round.turn)
        return self._own

    def moves(self) -> list[Move]:
        """Every legal move of the seat on turn, each once. None, when the round is over.

        A wild is there once for each colour, and a 7 that swaps once for each other seat.
        Under `same_number` so is each choice of `also` and of its top card, but not every order
        of the cards in between, which `apply` takes too.
        """
        return legal_moves(self._on_turn(), self._round.seats)

    def apply(self, move: Move, seat: int | None = None) -> None:
        """Make a move for the seat on turn. Name another `seat` to jump in, under that rule.

        An illegal move raises `Refusal`, and changes nothing.

        >>> Game(seed=1).apply(moves.Keep())
        Traceback (most recent call last):
        engine.refusal.Refusal: You have no drawn card to keep.
        """
        round = self._round
        seat = round.turn if seat is None else seat
        action: f.Move
        if isinstance(move, Play):
            color = move.color if move.color in COLORS else None
            target = move.target if type(move.target) is int else None
            if not isinstance(move.also, (tuple, list)):
                raise Refusal("bad_move", f"`also` is a tuple of cards, not {move.also!r:.200}.")
            action = f.Play(seat, move.card, color, target, True, tuple(move.also))
        elif plain := _ACTIONS.get(type(move)):
            action = plain(seat)
        else:
            raise Refusal("bad_move", f"{move!r:.200} is not one of four_colors.moves.")
        draft = work_out(round, action)
        self._round, self._own = draft.round, None
        self._facts += draft.facts

    def copy(self) -> Self:
        """The same round, hidden cards and all. A move in one does not change the other."""
        twin = self.__class__.__new__(self.__class__)
        twin._round = self._round  # the engine never changes a round in place
        twin._own = self._own
        twin._events, twin._facts, twin._told = self._events.copy(), self._facts.copy(), self._told
        return twin

    __copy__ = copy

    def suggest(self, level: Level = "hard") -> Move:
        """What the built-in bot "easy", "normal" or "hard" would do with the seat on turn.

        It sees only what that seat sees. Asking changes nothing. The answer is one of `moves()`.
        """
        round = self._round
        if level not in _LEVELS:
            raise ValueError(f"the levels are {', '.join(_LEVELS)}, and not {level!r}")
        if round.end:
            raise Refusal("not_playing", "The round is over.")
        recent = tuple(self._facts[-RECALL - 1 :])  # one more shows that the start is forgotten
        seen = sight(msgspec.structs.replace(round, history=recent), round.turn)
        move = STRATEGIES[level](seen, Random(f"{round.deal.seed}:{round.step}"))
        if not isinstance(move, f.Play):
            return PLAIN[str(move.__struct_config__.tag)]
        also = move.also and on_top(in_order(move.also), move.top)
        if move.card in seen.swaps and len(seen.hand) > len(move.cards):
            target = seen.others[0] if move.target is None else move.target
            return Play(move.card, None, target, also)
        return Play(move.card, None if COLOR[move.card] else move.color, also=also)


def _checked(rules: Rules | None) -> Rules:
    if rules is None:
        return PRESETS["classic"]
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a four_colors.Rules, not {rules!r}")
    try:  # making a `Rules` checks neither types nor spellings
        msgspec.convert(msgspec.structs.asdict(rules), Rules).check()
    except msgspec.ValidationError as error:
        raise Refusal("bad_rule", str(error)) from None
    return rules


def _as_sent(events: list[Event]) -> list[dict[str, Any]]:
    sent: list[dict[str, Any]] = msgspec.json.decode(msgspec.json.encode(events))
    return sent


def _result(round: Round, end: f.Ended) -> Result:
    hands = {_KEYS[seat]: in_order(round.hands[seat]) for seat in scoring.losers(round, end)}
    return Result(
        id="",
        points=end.points,
        names={_KEYS[seat]: _NAMES[seat] for seat in round.seats},
        scores={_KEYS[seat]: scoring.points_for(end, seat) for seat in round.seats},
        hands=hands,
        values={seat: tuple(POINTS[card] for card in hand) for seat, hand in hands.items()},
        winner=end.winner,
        winners=end.winners,
        commitment=commitment(round.deal.seed),
        seed=round.deal.seed,
    )
