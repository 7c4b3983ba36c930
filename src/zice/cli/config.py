"""Print every setting with its default, to save as config.yaml."""

import sys
from argparse import ArgumentParser


def add_arguments(parser: ArgumentParser) -> None:
    pass


def main() -> None:
    from zice.config.writing import config_text

    sys.stdout.buffer.write(config_text().encode())
