"""What the commands that read one page share."""

import argparse


def add_page_arguments(parser: argparse.ArgumentParser, *more_formats: str) -> None:
    parser.add_argument("page", metavar="PAGE", help="An http or https URL, a file, or - for standard input.")
    parser.add_argument("--format", choices=["text", "json", *more_formats], default="text")
