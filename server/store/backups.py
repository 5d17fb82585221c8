"""What the server asks of a store's back-ups. `server/admin/backup/schedule.py` answers."""

from typing import Literal, TypeAlias

from protocol.operator import Hosting

# "safe": go on. "failed": there is no copy. "elsewhere": another node copies, and then deletes.
Cover: TypeAlias = Literal["safe", "failed", "elsewhere"]


class Backups:
    """This stands for the back-ups of a store that has none."""

    async def before_deleting(self) -> Cover:
        """Wait until a copy holds whatever is about to expire."""
        return "safe"

    def restore_command(self) -> str | None:
        """What to paste into a terminal to replace the store, if there is a copy to do it from."""
        return None

    def hosting(self) -> Hosting | None:
        return None
