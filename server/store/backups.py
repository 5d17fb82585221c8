"""This is what the server asks of back-ups. `server/admin/backup/schedule.py` answers."""

from typing import Literal, TypeAlias

from protocol.operator import Hosting

# "safe": go on. "failed": there is no copy. "elsewhere": another node copies, and then deletes.
Cover: TypeAlias = Literal["safe", "failed", "elsewhere"]


class Backups:
    """This is the interface to a store's back-ups. As it stands, it is for a store with none."""

    async def before_deleting(self) -> Cover:
        """Wait until a copy holds whatever is about to expire, and say if it may be deleted."""
        return "safe"

    def restore_command(self) -> str | None:
        """Give the shell command that replaces the store with its newest copy, if it has one."""
        return None

    def hosting(self) -> Hosting | None:
        """Describe the store and its back-ups, for the operator's page and the metrics."""
        return None
