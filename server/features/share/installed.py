"""This finds the tunnel programs on this machine, and says how to get one if it has none."""

import shutil
import sys
from typing import Final

from server.features.share.cloudflare import Cloudflare
from server.features.share.tailscale import Tailscale
from server.features.share.tunnel import Tunnel
from server.settings import BadSetting

_MAC_APP: Final = "/Applications/Tailscale.app/Contents/MacOS/Tailscale"  # it is not on the PATH
_GET_CLOUDFLARED: Final = {
    "win32": "winget install --id Cloudflare.cloudflared",
    "darwin": "brew install cloudflared",
    "linux": "the package for your system at https://pkg.cloudflare.com",
}
_GET_TAILSCALE: Final = "https://tailscale.com/download"


def tunnels(wanted: str) -> list[Tunnel]:
    """List the tunnels to try for this value of `--share`, in order. There is at least one."""
    found: list[Tunnel] = []
    if wanted != "cloudflare" and (program := shutil.which("tailscale") or shutil.which(_MAC_APP)):
        found.append(Tailscale(program))
    if wanted != "tailscale" and (program := shutil.which("cloudflared")):
        found.append(Cloudflare(program))
    if not found:
        raise BadSetting(how_to_install(wanted, sys.platform))
    return found


def how_to_install(wanted: str, platform: str) -> str:
    cloudflared = _GET_CLOUDFLARED.get(platform, _GET_CLOUDFLARED["linux"])
    ways = {
        "cloudflare": f"  cloudflared, which needs no account:  {cloudflared}",
        "tailscale": f"  Tailscale, whose address lasts:       {_GET_TAILSCALE}",
    }
    return "\n".join(
        [
            "--share needs a tunnel program. Install one, and run this again in a new terminal.",
            *([ways[wanted]] if wanted in ways else ways.values()),
        ]
    )
