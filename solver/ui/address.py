"""Where the app listens, and how it reaches itself there."""

import errno
import os
import socket
from urllib.request import getproxies

from solver.errors import SolverError


def default_host() -> str:
    """Loopback, except on a Hugging Face Space, whose proxy calls from outside the container."""
    on_space = os.environ.get("SYSTEM") == "spaces" and os.environ.get("SPACE_ID")
    return os.environ.get("GRADIO_SERVER_NAME") or ("0.0.0.0" if on_space else "127.0.0.1")


def bypass_proxies(host: str) -> None:
    """Call before importing Gradio, which calls its own address as it starts. The Hub keeps the proxy."""
    proxies = getproxies()
    if not proxies:
        return
    direct = [proxies.get("no", ""), "localhost", "127.0.0.1", "::1", host.strip("[]")]
    for scheme, address in (proxies | {"no": ",".join(filter(None, direct))}).items():
        # Desktops write socks://, which httpx rejects.
        os.environ[f"{scheme}_proxy"] = address.replace("socks://", "socks5://")


def check_address(host: str, port: int | None) -> None:
    """Fail before the slow start, and with the true cause: Gradio blames every failure on the port."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host.strip("[]"), port or 0, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except UnicodeError:
        raise SolverError(f"{host!r} is not a host name. Choose another with --host.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SolverError(f"Port {port} is in use. Choose another with --port.") from None
        if error.errno == errno.EACCES:
            raise SolverError(f"Port {port} needs privileges. Choose another with --port.") from None
        raise SolverError(
            f"{host!r} is not an address of this machine. Choose another with --host."
        ) from None
