"""The page against a server whose views hold a rule that the page does not know."""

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
                Object.assign(message.view.rules, {jump_in: true, fives: 2});
            tell(message);
        });
    }
    send(text) {
        text.includes('set_rules') ? asked(text) : super.send(text);
    }
};"""


async def test_a_rule_that_the_page_does_not_know_outlives_a_change(sit):
    ana, asked = await sit(evening_of("Ana"), script=NEWER_SERVER), []
    await ana.page.expose_function("asked", lambda text: asked.append(json.loads(text)["rules"]))
    await ana.press("Customize")
    await expect(ana.page.get_by_label("Jump-in")).to_be_checked()
    await ana.press(ana.page.get_by_role("switch", name="Stacking Answer"))
    await eventually(lambda: asked)
    assert asked[0].items() >= {"stacking": True, "jump_in": True, "fives": 2}.items()

    patch = {"type": "patch", "diff": {"rules": {"jump_in": False, "fives": None}}}
    await ana.page.evaluate("(patch) => { dropped = true; tell(patch); }", patch)
    await expect(ana.page.get_by_label("Jump-in")).not_to_be_checked()
    await ana.press(ana.page.get_by_label("Seven-zero"))
    await eventually(lambda: len(asked) == 2)
    assert "fives" not in asked[1]
