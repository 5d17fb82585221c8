"""A club's title. One that the page made from the founder's name follows that name."""

from typing import Final

from engine.refusal import Refusal
from server.game.club.draft import ClubDraft
from server.game.club.facts import Arranged
from server.game.club.state import FOUNDER
from server.game.roster.names import tidy

TITLE_LIMIT: Final = 40
# `club.usualTitle` in each of the page's languages. Stored clubs have such titles, so none may go.
FORMS: Final = (
    *("{plain}’s club", "Club de {plain}", "Clube de {plain}", "Chez {plain}"),
    *("Club von {plain}", "{plain} 的俱乐部", "نادي {plain}"),
    "{plain}'s club",  # the first of them, as a keyboard gives it
)


def clean_title(title: str) -> str:
    if title := tidy(title, TITLE_LIMIT):
        return title
    problem = "Please give a title with at least one visible character."
    raise Refusal("bad_name", problem, "bad_title")


def form_of(title: str, founder: str) -> str:
    """The form in which the page makes this title from the founder's name, or else nothing."""
    return next((form for form in FORMS if form.format(plain=founder) == title), "")


def set_title(draft: ClubDraft, title: str) -> None:
    """Set the title. One made from the founder's name is stored as its form, with no name."""
    title = clean_title(title)
    form = form_of(title, draft.roster.shown(FOUNDER).name)
    draft.add(Arranged(typed_title="" if form else title, title_form=form))
