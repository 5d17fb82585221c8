"""What the hard bot notices about a position, and about each move that it could make."""

from typing import Final, NamedTuple

from engine.bots.hard.kinds import (
    ALL,
    DRAW_TWO,
    FACES,
    REVERSE,
    SKIP,
    WILD,
    WILD_FOUR,
    WILDS,
    bits,
    count,
    face_of,
    fitting,
    of_face,
    of_hue,
    points_of,
)
from engine.bots.hard.reading import Reading, chance_holds

DRAW, KEEP = -1, -2  # in place of a kind of card

# Each draw shortens the pile, so these two limits together rule out stalling.
_MOST_CARDS_TO_DRAW_BY_CHOICE: Final = 8
_LEAST_PILE_TO_DRAW_BY_CHOICE: Final = 30


class Position(NamedTuple):
    hand: list[int]
    unseen: tuple[int, int]
    hue: int
    face: int
    players: int
    following: int  # the seat after this one,
    second: int  # the one after that,
    previous: int  # and the one before
    just_drew: bool
    my_need: int  # points still to be scored for the match,
    their_need: int  # and the fewest that an opponent has to score
    needs: tuple[int, int, int]  # of the following, second and previous seats
    penalty: int
    swap_with: int  # the seat that a 7 would choose
    stacking: bool
    seven_zero: bool
    jump_in: bool
    teams: bool


class Situation(NamedTuple):
    my_cards: float
    i_am_nearly_out: float
    next_players_cards: float
    next_player_is_nearly_out: float
    second_player_is_nearly_out: float
    previous_player_is_nearly_out: float
    next_player_holds_a_wild: float
    next_player_could_answer_now: float
    three_players: float
    just_drew: float
    points_i_need: float
    points_they_need: float
    i_nearly_have_the_match: float
    they_nearly_have_the_match: float
    next_player_leads: float
    second_player_leads: float
    previous_player_leads: float
    cards_to_be_won: float
    a_win_now_takes_the_match: float
    penalty: float
    stacking: float
    seven_zero: float
    jump_in: float


class Outlook(NamedTuple):
    """A move, the hand that it leaves, and what it faces the others with."""

    draws: float
    keeps: float
    plays_skip: float
    plays_reverse: float
    plays_draw_two: float
    plays_wild: float
    plays_wild_draw_four: float
    changes_color: float
    moves_again: float
    wilds_left: float
    wild_draw_fours_left: float
    skips_and_reverses_left: float
    draw_twos_left: float
    number_cards_left: float
    at_most_one_number_left: float
    colors_left: float
    lone_colors_left: float
    longest_color_left: float
    cards_left_in_this_color: float
    none_left_in_this_color: float
    action_cards_left_in_this_color: float
    cards_left_of_this_face: float
    faces_that_link_colors: float
    share_of_cards_i_could_follow: float
    share_of_this_color_i_could_follow: float
    share_of_this_face_i_could_follow: float
    action_cards_in_a_chain: float
    chain_goes_out: float
    unseen_share_of_this_color: float
    unseen_cards_of_this_face: float
    answerer_is_nearly_out: float
    answerer_can_answer: float
    answerer_can_go_out: float
    answerer_holds_this_color: float
    answerer_holds_this_face: float
    answerer_holds_an_attack: float
    answerer_likes_this_color: float
    answerer_avoids_this_color: float
    player_before_me_holds_this_color: float
    player_before_me_likes_this_color: float
    others_nearly_out_hold_this_color: float
    points_played: float
    points_left: float
    points_at_risk: float
    points_left_of_their_need: float
    points_left_lose_the_match: float
    answerer_leads: float
    a_leader_could_go_out: float
    hands_over: float
    cards_i_end_with: float
    i_end_nearly_out: float
    taker_is_nearly_out: float
    wilds_handed_over: float
    swaps_handed_over: float
    hand_i_get_could_follow: float
    swaps_left: float
    swaps_left_in_this_color: float
    unseen_swaps: float
    answerer_holds_a_swap: float
    i_hold_its_twin: float
    its_twin_is_unseen: float
    pairs_left: float
    next_player_can_stack: float
    answerer_is_my_partner: float
    partner_could_go_out: float
    partner_likes_this_color: float


def may_draw_by_choice(cards: int, pile: int, reshuffles: int) -> bool:
    early = pile >= _LEAST_PILE_TO_DRAW_BY_CHOICE and not reshuffles
    return early and cards <= _MOST_CARDS_TO_DRAW_BY_CHOICE


def situation(at: Position, reading: Reading) -> Situation:
    held = reading.held
    to_be_won = held[at.following] + held[at.previous] * (at.players > 2)
    to_be_won += held[at.second] * (at.players == 4 and not at.teams)
    return Situation(
        my_cards=min(len(at.hand), 15) / 8,
        i_am_nearly_out=1 / len(at.hand),
        next_players_cards=min(held[at.following], 15) / 8,
        next_player_is_nearly_out=1 / held[at.following],
        second_player_is_nearly_out=1 / held[at.second] * (at.players > 2),
        previous_player_is_nearly_out=1 / held[at.previous],
        next_player_holds_a_wild=chance_holds(reading, at.following, WILDS, at.unseen),
        next_player_could_answer_now=chance_holds(
            reading, at.following, fitting(at.hue, at.face), at.unseen
        ),
        three_players=1.0 * (at.players == 3),
        just_drew=1.0 * at.just_drew,
        points_i_need=min(at.my_need, 300) / 250,
        points_they_need=min(at.their_need, 300) / 250,
        i_nearly_have_the_match=40 / (40 + at.my_need),
        they_nearly_have_the_match=40 / (40 + at.their_need),
        next_player_leads=_lead(at, 0),
        second_player_leads=_lead(at, 1),
        previous_player_leads=_lead(at, 2),
        cards_to_be_won=min(to_be_won, 30) / 12,
        a_win_now_takes_the_match=min(1.5, 9 * to_be_won / (at.my_need + 1)),
        penalty=min(at.penalty, 8) / 4,
        stacking=1.0 * at.stacking,
        seven_zero=1.0 * at.seven_zero,
        jump_in=1.0 * at.jump_in,
    )


def outlook(at: Position, reading: Reading, kind: int, hue: int) -> Outlook:
    """Of playing `kind` and leaving `hue` in force, or of DRAW or KEEP."""
    played = face_of(kind) if kind >= 0 else -1
    face = played if kind >= 0 else at.face
    misses_turn = played in (SKIP, DRAW_TWO, WILD_FOUR)
    again = at.players == 2 and (misses_turn or played == REVERSE)
    answerer, before_me = at.following, at.previous
    if played == REVERSE:
        answerer, before_me = at.previous, at.following
    elif misses_turn and not again:
        answerer = at.second

    left, by_hue, reach = (0, 0), 0, 0  # by_hue is four counts, a byte each
    wilds = fours = points = 0
    skipped = kind < 0
    for card in at.hand:
        if card == kind and not skipped:
            skipped = True
            continue
        points += points_of(card)
        if card >= WILD:
            wilds, fours = wilds + (card == WILD), fours + (card == WILD_FOUR)
        else:
            left = (left[0] | bits(card), left[1] | left[0] & bits(card))
            by_hue += 1 << card // FACES * 8
            reach |= of_hue(card // FACES) | of_face(card % FACES)

    moves_hands = at.seven_zero and played in (0, 7) and len(at.hand) > 1
    taker = at.swap_with if played == 7 else at.following
    giver = at.swap_with if played == 7 else at.previous
    given, given_wilds, cards_kept = (0, 0), 0, len(at.hand) - (kind >= 0)
    if moves_hands:
        given, given_wilds, cards_kept = left, wilds + fours, reading.held[giver]
        left, by_hue, reach, wilds, fours, points = (0, 0), 0, 0, 0, 0, 0

    colors = lone = longest = faces = links = 0
    for each in range(4):
        cards, its_faces = by_hue >> each * 8 & 255, left[0] >> each * FACES & of_hue(0)
        colors, lone, longest = colors + (cards > 0), lone + (cards == 1), max(longest, cards)
        links, faces = links | faces & its_faces, faces | its_faces

    actions = of_face(SKIP) | of_face(REVERSE) | of_face(DRAW_TWO)
    color, same_face, unseen = of_hue(hue), of_face(face), at.unseen
    numbers = count(left, ~actions)
    chain = _chain(left[0] & actions, ALL if fours else color | same_face)
    can_answer = chance_holds(reading, answerer, fitting(hue, face), unseen)
    holds_color = chance_holds(reading, answerer, color, unseen)
    before_holds = (
        holds_color if before_me == answerer else chance_holds(reading, before_me, color, unseen)
    )
    third_holds = 0.0
    if at.players == 4:
        third = at.following + at.second + at.previous - answerer - before_me
        third_holds = chance_holds(reading, third, color, unseen) / reading.held[third]
    goes_out = numbers + wilds <= 1 and left[0] & ~chain == 0 and not moves_hands
    swaps = (of_face(0) | of_face(7)) * at.seven_zero
    fit, answerers_cards = fitting(hue, face), reading.held[answerer]
    holds_a_swap = chance_holds(reading, answerer, swaps & fit, unseen) if swaps else 0.0
    if moves_hands and answerer == taker:
        answerers_cards = len(at.hand) - 1
        can_answer = 1.0 * (given[0] & fit != 0 or given_wilds > 0)
        holds_color = 1.0 * (given[0] & color != 0)
        holds_a_swap = 1.0 * (given[0] & fit & swaps != 0)
    in_danger = answerers_cards == 1 and not again

    fewest = min(reading.held[at.following], reading.held[at.previous])
    if at.players == 4 and not at.teams:
        fewest = min(fewest, reading.held[at.second])
    of_their_need = min(points / at.their_need, 1.0) if at.their_need else 0.0
    twin = bits(kind) if at.jump_in and 0 <= kind < WILD else 0
    could_follow = chance_holds(reading, giver, fit, unseen) if moves_hands else 0.0
    can_stack = partner_fits = 0.0
    if at.stacking and played in (DRAW_TWO, WILD_FOUR):
        can_stack = chance_holds(reading, at.following, same_face | bits(kind), unseen)
    if at.teams:
        partner_fits = chance_holds(reading, at.second, fit, unseen) / reading.held[at.second]
    leads = _lead(at, 0 if answerer == at.following else 1 if answerer == at.second else 2)
    partners_taste = reading.likes[at.second * 4 + hue] - reading.avoids[at.second * 4 + hue]
    return Outlook(
        draws=1.0 * (kind == DRAW),
        keeps=1.0 * (kind == KEEP),
        plays_skip=1.0 * (played == SKIP),
        plays_reverse=1.0 * (played == REVERSE),
        plays_draw_two=1.0 * (played == DRAW_TWO),
        plays_wild=1.0 * (played == WILD),
        plays_wild_draw_four=1.0 * (played == WILD_FOUR),
        changes_color=1.0 * (hue != at.hue),
        moves_again=1.0 * again,
        wilds_left=1.0 * wilds,
        wild_draw_fours_left=1.0 * fours,
        skips_and_reverses_left=count(left, of_face(SKIP) | of_face(REVERSE)) / 2,
        draw_twos_left=count(left, of_face(DRAW_TWO)) / 2,
        number_cards_left=min(numbers, 12) / 4,
        at_most_one_number_left=1.0 * (numbers <= 1),
        colors_left=colors / 2,
        lone_colors_left=lone / 2,
        longest_color_left=min(longest, 6) / 3,
        cards_left_in_this_color=min(count(left, color), 6) / 2,
        none_left_in_this_color=1.0 * (left[0] & color == 0),
        action_cards_left_in_this_color=count(left, color & actions) / 2,
        cards_left_of_this_face=1.0 * count(left, same_face & ~color),
        faces_that_link_colors=links.bit_count() / 2,
        share_of_cards_i_could_follow=_share(unseen, reach, ~WILDS),
        share_of_this_color_i_could_follow=_share(unseen, reach, color),
        share_of_this_face_i_could_follow=_share(unseen, reach, same_face & ~color),
        action_cards_in_a_chain=count(left, chain & actions) / 2,
        chain_goes_out=1.0 * goes_out,
        unseen_share_of_this_color=4 * _share(unseen, color, ALL) - 1,
        unseen_cards_of_this_face=count(unseen, same_face & ~color) / 4,
        answerer_is_nearly_out=1 / answerers_cards,
        answerer_can_answer=can_answer,
        answerer_can_go_out=can_answer * in_danger,
        answerer_holds_this_color=holds_color,
        answerer_holds_this_face=chance_holds(reading, answerer, same_face & ~color, unseen),
        answerer_holds_an_attack=chance_holds(
            reading, answerer, (color | same_face) & actions, unseen
        ),
        answerer_likes_this_color=reading.likes[answerer * 4 + hue],
        answerer_avoids_this_color=reading.avoids[answerer * 4 + hue],
        player_before_me_holds_this_color=before_holds,
        player_before_me_likes_this_color=reading.likes[before_me * 4 + hue]
        - reading.avoids[before_me * 4 + hue],
        others_nearly_out_hold_this_color=third_holds,
        points_played=points_of(kind) / 25 * (kind >= 0),
        points_left=min(points, 250) / 50,
        points_at_risk=min(points, 250) / 50 / fewest,
        points_left_of_their_need=of_their_need,
        points_left_lose_the_match=1.0 * (of_their_need == 1),
        answerer_leads=leads,
        a_leader_could_go_out=leads * can_answer / answerers_cards,
        hands_over=1.0 * moves_hands,
        cards_i_end_with=min(cards_kept, 15) / 4 * at.seven_zero,
        i_end_nearly_out=2 / max(cards_kept, 1) * at.seven_zero,
        taker_is_nearly_out=2 / max(len(at.hand) - 1, 1) * moves_hands,
        wilds_handed_over=1.0 * given_wilds,
        swaps_handed_over=1.0 * count(given, swaps),
        hand_i_get_could_follow=could_follow,
        swaps_left=1.0 * min(count(left, swaps), 3),
        swaps_left_in_this_color=1.0 * (left[0] & swaps & color != 0),
        unseen_swaps=8 * _share(unseen, swaps, ALL),
        answerer_holds_a_swap=holds_a_swap,
        i_hold_its_twin=1.0 * (left[0] & twin != 0),
        its_twin_is_unseen=1.0 * (unseen[0] & twin != 0),
        pairs_left=1.0 * left[1].bit_count() * at.jump_in,
        next_player_can_stack=can_stack,
        answerer_is_my_partner=1.0 * (answerer == at.second) * at.teams,
        partner_could_go_out=partner_fits,
        partner_likes_this_color=partners_taste * at.teams,
    )


def _lead(at: Position, place: int) -> float:
    """How much nearer the match that player is than the others, in hundreds of points."""
    return (sum(at.needs) / 3 - at.needs[place]) / 100 * (at.players > 2)


def _share(cards: tuple[int, int], wanted: int, among: int) -> float:
    return count(cards, wanted & among) / max(1, count(cards, among))


def _chain(actions: int, reach: int) -> int:
    """The cards that can be reached from `reach` by playing one action card on another."""
    while actions & reach:
        card = actions & reach & -(actions & reach)
        kind = (card - 1).bit_count()
        actions ^= card
        reach |= of_hue(kind // FACES) | of_face(kind % FACES)
    return reach
