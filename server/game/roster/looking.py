"""Whether any of a person's pages is in sight, which is known node by node."""


def hidden_after(
    nodes: tuple[str, ...], hidden: tuple[str, ...], node: str, *, on: bool
) -> tuple[str, ...]:
    """Those of their nodes with no page in sight, once `node` has said whether it has one."""
    return tuple(one for one in nodes if (not on if one == node else one in hidden))
