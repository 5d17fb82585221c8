"""A script that plays the page as a person would, for the tools that watch it being played."""

from typing import Final

# `problems` gathers script errors. It goes on to the next round, and stops at the podium.
AUTOPLAY: Final = """(pause) => {
    window.problems = [];
    addEventListener('error', ({message}) => problems.push(message));
    addEventListener('unhandledrejection', ({reason}) => problems.push(`${reason}`));
    const open = '[aria-disabled="false"]';
    const controls = ['.choice', `.call${open}`, `.hand ${open}`, `.draw${open}`,
        `.result:not(.final) .main${open}`];
    return setInterval(() => controls
        .flatMap((css) => [...document.querySelectorAll(css)])
        .find((el) => !el.closest('[hidden], [inert], [data-sudden]'))?.click(), pause);
}"""
