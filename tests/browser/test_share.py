"""Friends elsewhere, through a stand-in for a quick tunnel whose address changes."""

import asyncio
import os
import signal
from collections import Counter

import pytest
from playwright.async_api import expect

from tests.support.pages import DESKTOP
from tests.support.sockets import eventually
from tools.processes import Node, free_port
from tools.stand_in_tunnel import Script, install, runs


class Laptop(Node):
    """A server with `--share`, and the tunnel in front of it."""

    def __init__(self, folder, *flags):
        super().__init__(folder / "store.db", "--share", *flags, env={"PATH": str(folder)})
        self.folder, self.tunnel_port = folder, free_port()
        self.own_address = f"http://localhost:{self.port}/"

    def next_address_is(self, name, **script):
        self.host = f"{name}.trycloudflare.com"
        install(self.folder, "cloudflared", Script(self.tunnel_port, self.host, **script))

    async def is_shared(self):
        await eventually(lambda: self.host in self.output)

    def through_the_tunnel(self, link):
        assert link.startswith(f"https://{self.host}/?")
        return link.replace(f"https://{self.host}", f"http://{self.host}:{self.tunnel_port}")


async def found_a_club(ana):
    await ana.press("Play with friends")
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.press("Start a club")
    await ana.press("Open the club")
    await ana.press("Invite friends")
    await ana.sees("It works until the server stops")
    link = await ana.link()
    await ana.close_dialogs()
    return link


async def lets_back(ana, name):
    await ana.sees(name, ".vouch:visible, .club > .notice")
    await ana.settled()
    await ana.press("Agree")


async def take_a_turn(visitors):
    """Whoever is to move draws, and keeps what they drew."""
    while not (on_turn := [one for one in visitors if await one(".table.mine").count()]):
        pass
    (player,) = on_turn
    cards = await player(".hand button").count()
    await player.settled()
    await player.press("Draw")
    await expect(player(".hand button")).to_have_count(cards + 1)
    if await player(".table.mine").count():
        await player.press("Keep")
    await expect(player(".table.mine")).to_have_count(0)


async def test_two_weeks_at_two_addresses(tmp_path, visit):
    laptop = Laptop(tmp_path, "--bot-delay", 0.02, "--result-seconds", 600)
    laptop.next_address_is("one")
    async with laptop:
        await laptop.is_shared()
        ana = await visit(laptop.own_address, DESKTOP)
        link = laptop.through_the_tunnel(await found_a_club(ana))
        friends = [await visit(link), await visit(link)]
        for friend, name in zip(friends, ("Ben", "Cy"), strict=True):
            await friend.give_name(name)
            await ana.sees(name, ".here")
        await ana.press("Seat everyone")
        await friends[0].page.wait_for_selector(".hand button")
        for _ in range(3):  # a match counts only for those who have moved in it
            await take_a_turn([ana, *friends])
        hand = await friends[0](".hand button").count()

        # The tunnel dies in the middle of the game, and comes back elsewhere.
        laptop.next_address_is("two")
        os.kill(runs(tmp_path, "cloudflared")[-1], signal.SIGKILL)
        await ana.sees("The link has changed", "dialog")
        link = laptop.through_the_tunnel(await ana.link())
        await ana.close_dialogs()
        await ana.sees("The game waits until everyone is back")
        ben = await visit(link)
        await ben.press(ben(".pick-name button").filter(has_text="Ben"))
        await lets_back(ana, "Ben")
        await expect(ben(".hand button")).to_have_count(hand)
        await ana.press("Play on")
        await expect(ana.button("Play on")).to_have_count(0)
        await ana.menu("Back to the club")
        await ana.press("Finish now")
        await ana.press(ana("dialog .main"))
        await expect(ana(".standings .person")).to_have_count(3)
        standings = await ana(".standings table").inner_text()
        for visitor in (*friends, ben):
            await visitor.page.close()
        await ana.page.goto("about:blank")
        ana.problems.clear()
        await laptop.stop()

        # A week later.
        laptop.next_address_is("three")
        await laptop.start()
        await laptop.is_shared()
        await ana.page.goto(laptop.own_address)
        await ana.press("Ana’s club")
        await ana.sees("The link has changed", "dialog")
        await expect(ana("dialog input")).to_have_accessible_name("Link to this club")
        link = laptop.through_the_tunnel(await ana.link())
        ben, cy = await visit(link), await visit(link)
        await ben.press(ben(".pick-name button").filter(has_text="Ben"))
        await expect(ana("dialog")).to_have_count(0)  # it would cover the question
        await expect(ana("[role=log] p").filter(has_text="they are Ben")).to_have_count(1)
        await lets_back(ana, "Ben")
        await cy.give_name("cy")
        await cy.press("Yes, that’s me")
        await lets_back(ana, "Cy")
        await expect(cy(".here .name")).to_have_text(["Ana", "Ben", "Cy"], ignore_case=True)
        await expect(ben(".standings table")).to_have_text(
            standings, use_inner_text=True, ignore_case=True
        )


@pytest.mark.soak
async def test_fourteen_who_scan_one_code_at_once_all_get_in(tmp_path, visit):
    laptop = Laptop(tmp_path)
    laptop.next_address_is("one", delay=0.3)
    async with laptop:
        await laptop.is_shared()
        ana = await visit(laptop.own_address, DESKTOP)
        link = laptop.through_the_tunnel(await found_a_club(ana))
        phones = [await visit(link.partition("?")[0] + "healthz") for _ in range(14)]

        statuses = Counter()

        async def scan(number, phone):
            phone.page.on("response", lambda response: statuses.update([response.status]))
            phone.page.set_default_timeout(180_000)
            await phone.page.goto(link, wait_until="commit")
            await phone.give_name(f"Guest {number}")
            await phone.page.wait_for_selector(".club")

        await asyncio.gather(*(scan(*one) for one in enumerate(phones)))
        await expect(ana(".here .name")).to_have_count(15)
        print(f"{statuses[429]} of {statuses.total()} requests were refused")
        assert not statuses[429]
