"""The flags that say where a page is served."""

import argparse

from ...server import LOOPBACK


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default=LOOPBACK, help="the address to listen on (default: %(default)s, this machine alone)"
    )
    parser.add_argument("--port", type=int, help="default: the first free port from 7860")
