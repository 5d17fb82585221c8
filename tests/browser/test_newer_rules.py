"""The page against a server whose views hold rules that are newer than protocol 1."""

import json

from playwright.async_api import expect

from tests.support.saved import evening_of
from tests.support.sockets import eventually

NEWER_SERVER = """
WebSocket = class extends WebSocket {
    set onmessage(hear) {
        window.tell = (message) => hear({data: JSON.stringify(message)});
        super.onmessage = hear && (({data}) => {
            const message = JSON.parse(data);
            if (message.view && !window.dropped)  // a reconnection brings another welcome
                message.view.more_rules = {jump_in: true, fives: 2};
            tell(message);
        });
    }
    send(text) {
        text.includes('set_rules') ? asked(text) : super.send(text);
    }
};"""


async def test_more_rules_count_as_rules_and_unknown_ones_outlive_a_change(sit):
    ana, asked = await sit(evening_of("Ana"), script=NEWER_SERVER), []
    await ana.page.expose_function("asked", lambda text: asked.append(json.loads(text)["rules"]))
    await ana.press("Customise")
    await expect(ana.page.get_by_label("Jump-in")).to_be_checked()
    await ana.press(ana.page.get_by_role("switch", name="Stacking Answer"))
    await eventually(lambda: asked)
    assert asked[0].items() >= {"stacking": True, "jump_in": True, "fives": 2}.items()

    await ana.page.evaluate("dropped = true; tell({type: 'patch', diff: {more_rules: null}})")
    await expect(ana.page.get_by_label("Jump-in")).not_to_be_checked()
    await ana.press(ana.page.get_by_label("Seven-zero"))
    await eventually(lambda: len(asked) == 2)
    assert "fives" not in asked[1]
