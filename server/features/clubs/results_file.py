"""This writes one table of a club's results as a CSV file, for a spreadsheet.

Its rows and ranks are those that `web_client/club/standings.js` shows, from the same view.
"""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from io import StringIO
from typing import Final, TypeAlias

from engine.refusal import Refusal
from protocol.club import ClubView, OwnClubView, Standing

Row: TypeAlias = Sequence[str | int | datetime]

# A spreadsheet would run what begins like a formula, and rewrite what looks like a number or date.
_NOT_READ_AS_TEXT: Final = re.compile(
    r"\s*(?:[=+\-@\uff1d\uff0b\uff0d\uff20]|[.,]?\d[\d\s.,:/%e+-]*$)", re.IGNORECASE
)


def rows_of(table: str, view: ClubView, own: OwnClubView, now: int, zone: tzinfo) -> list[Row]:
    """Give the rows of the table with this name. Each has a rank, and times are in `zone`."""
    match table:
        case "all":
            return _standings(view, view.standings)
        case "tonight":
            return _standings(view, view.tonight if now < view.tonight_until else {})
        case "tournament":
            return _tournament(view)
        case "rivals":
            rivals = sorted((own.rivals or {}).items(), key=lambda rival: -sum(rival[1]))
            return [
                (rank, view.members[id].name, *record)
                for rank, (id, record) in enumerate(rivals, 1)
            ]
        case "recent":
            return _matches(view, zone)
    raise Refusal("bad_request", "table is all, tonight, tournament, rivals or recent.")


def _standings(view: ClubView, standings: dict[str, Standing]) -> list[Row]:
    """Rank members by matches won, and then by points. Equals share a rank."""
    order = sorted(standings.items(), key=lambda row: (-row[1].wins, -row[1].points))
    ranks: dict[tuple[int, int], int] = {}
    rows: list[Row] = []
    for place, (id, one) in enumerate(order, 1):
        rank = ranks.setdefault((one.wins, one.points), place)
        rows.append((rank, view.members[id].name, one.matches, one.wins, one.points))
    return rows


def _tournament(view: ClubView) -> list[Row]:
    """List the entrants. Once it is over, the finalists lead, whatever their points."""
    if not (contest := view.tournament or view.last_tournament):
        return []
    rows: list[Row] = []
    places = contest.ranking or {id: place for place, id in enumerate(contest.order, 1)}
    for id, place in sorted(places.items(), key=lambda entry: entry[1]):
        one = contest.entrants.get(id)
        figures = (one.points, one.wins, one.score) if one else (0, 0, 0)
        rows.append((place, view.members[id].name, *figures))
    return rows


def _matches(view: ClubView, zone: tzinfo) -> list[Row]:
    rows: list[Row] = []
    for past in reversed((view.recent or {}).values()):
        when = datetime.fromtimestamp(past.at // 1000, zone)
        for place, one in enumerate(past.sitters, 1):
            rows.append((when, one.place or place, one.name, one.score, int(one.won)))
    return rows


def as_csv(rows: Iterable[Row], separator: str) -> bytes:
    """Encode rows, with the mark by which Excel knows that they are UTF-8."""
    text = StringIO()
    # Quotes keep a name in one cell, even in a spreadsheet that expects the other separator.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _cell(value: str | int | datetime) -> str | int:
    if isinstance(value, datetime):  # in the form that spreadsheets of every language read
        return f"{value:%Y-%m-%d %H:%M}"
    return f"'{value}" if isinstance(value, str) and _NOT_READ_AS_TEXT.match(value) else value
