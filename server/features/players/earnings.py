"""These pure functions add a finished round to a player's stats and leaderboard scores."""

from typing import Final

from msgspec import structs

from protocol.player import RecentRound
from server.features.players import solo_progress
from server.features.players.record import Board, BotRecord, PlayerRecord, Score
from server.game.table.record import Outcome, RoundRecord

ALL_TIME: Final = 0
RECENT_ROUNDS: Final = 10
SEASONS_KEPT: Final = 10
WEEK_MS: Final = 7 * 86_400_000
_FIRST_MONDAY_MS: Final = 4 * 86_400_000


def week_of(at: int) -> int:
    """Give the number of the week that holds this time. Weeks begin on Monday at 00:00 UTC."""
    return (at - _FIRST_MONDAY_MS) // WEEK_MS + 1


def after(player: PlayerRecord, round: RoundRecord, own: Outcome, season: int) -> PlayerRecord:
    """Give the player's record with this round counted. `own` is their outcome in it."""
    if player.erased:
        return player
    player = solo_progress.after(player, round, own)
    if own.won_match and player.profile:
        player = player.but(stats=structs.replace(player.stats, matches=player.stats.matches + 1))
    if not round.played_out:
        return player
    player = player.but(
        seen=max(player.seen, round.at), established=player.established or not own.gave_up
    )
    if player.profile:
        player = _with_stats(player, round, own)
    return _with_scores(player, round, own, season) if own.ranked and player.counts else player


def _with_stats(player: PlayerRecord, round: RoundRecord, own: Outcome) -> PlayerRecord:
    recent = player.recent
    if round.replay:
        latest = RecentRound(round.id, round.at, round.replay.until, own.won, own.points)
        recent = (latest, *recent)[:RECENT_ROUNDS]
    if round.against and not own.hinted:
        level, sides = round.against
        record = player.against.get(level, BotRecord()).after(own.won, sides)
        player = player.but(against=player.against | {level: record})
    return player.but(stats=player.stats.after(own.won, own.points), recent=recent)


def _with_scores(
    player: PlayerRecord, round: RoundRecord, own: Outcome, season: int
) -> PlayerRecord:
    """Add the round to each board that it counts on, and drop past weeks and old seasons."""
    week = week_of(round.at)
    scores = {
        board: score
        for board, score in player.scores.items()
        if board.season > season - SEASONS_KEPT and not ALL_TIME < board.week < week
    }
    for with_bots in (True, False) if round.between_people else (True,):
        for board in (Board(season, ALL_TIME, with_bots), Board(season, week, with_bots)):
            wins, losses, points = scores.get(board, Score())
            scores[board] = Score(wins + own.won, losses + (not own.won), points + own.points)
    return player.but(
        scores=scores,
        last_name_used=own.name,
        timed_rounds=player.timed_rounds + bool(round.took_ms),
        timed_ms=player.timed_ms + round.took_ms,
    )
