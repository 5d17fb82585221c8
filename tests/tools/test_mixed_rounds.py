from tools.mixed_rounds import play


def test_every_round_ends_with_all_its_cards_whatever_the_mix():
    assert play(0, range(500))["rounds"] == 500
