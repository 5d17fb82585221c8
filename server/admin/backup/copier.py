"""The server makes each of its copies in a separate process, at low priority.

`make_copy` runs in the server, and starts this same module as a program. That process ends when the
server does.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Final

from server.admin.backup import dated
from server.admin.backup.folder import Folder, Reason
from server.settings import Settings
from server.store.errors import CannotOpen

_PATIENCE_HOURS: Final = 2
_ROOT: Final = Path(__file__).parents[3]


async def make_copy(folder: Folder, reason: Reason, site: str) -> None:
    """Add a dated copy to the folder, or raise `CannotOpen` with the reason why none was made."""
    names = ("store", "redis_prefix", "backups_kept")
    job = [str(folder.path), {name: getattr(folder.settings, name) for name in names}, reason, site]
    with _start() as process:
        assert process.stdin
        assert process.stdout
        try:
            # The job may hold Redis's password, which an argument would show to everyone.
            process.stdin.write(f"{json.dumps(job)}\n".encode())
            async with asyncio.timeout(_PATIENCE_HOURS * 3600):
                output = await asyncio.to_thread(process.stdout.readall)  # type: ignore[attr-defined]
                failed = await asyncio.to_thread(process.wait)
        except TimeoutError:
            raise CannotOpen(f"it had not ended after {_PATIENCE_HOURS} hours") from None
        finally:
            if process.returncode is None:
                process.kill()
                await asyncio.to_thread(process.wait)
            await asyncio.to_thread(_clear_draft, folder, site)
    if failed:
        last_line = output.decode(errors="replace").strip().rpartition("\n")[2]
        raise CannotOpen(last_line or "its process was killed")


def _start() -> subprocess.Popen[bytes]:
    """Start the process outside the terminal's group, so that Ctrl-C reaches only the server."""
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        flags = 0
    # It must run this very code, whatever the working folder holds.
    path = os.pathsep.join(filter(None, (str(_ROOT), os.environ.get("PYTHONPATH"))))
    process = subprocess.Popen(
        (sys.executable, "-P", "-m", __name__),
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONPATH": path, "PYTHONIOENCODING": "utf-8"},
        creationflags=flags,
        process_group=0,
    )
    if sys.platform != "win32":
        with suppress(OSError):  # the server's own priority may be lower still
            os.setpriority(os.PRIO_PROCESS, process.pid, 10)
    return process


def _clear_draft(folder: Folder, site: str) -> None:
    shutil.rmtree(dated.draft_folder(folder, site), ignore_errors=True)


def _work() -> None:
    """Read the job from standard input, and make the copy. This is the separate process."""
    path, settings, reason, site = json.loads(sys.stdin.readline())
    folder = Folder(Path(path), Settings(**settings))

    def end_with_the_server() -> None:
        os.read(0, 1)  # this returns when the server's end of the pipe closes
        _clear_draft(folder, site)
        os._exit(1)

    Thread(target=end_with_the_server, daemon=True).start()
    try:
        asyncio.run(dated.add_beside_games(folder, reason, site))
    except CannotOpen as error:
        sys.exit(str(error).removesuffix("; nothing was replaced"))


if __name__ == "__main__":
    _work()
