"""What the commands that read one page share: their argument, and their results as lines for a person."""

import argparse
import os
from collections.abc import Iterable, Iterator, Mapping

from sitemapper.model.text import counted, one_line
from sitemapper.model.urls import WEB
from sitemapper.page import Analysis, Instance, Page, PageLinks, RecordList, Tag, TagSequence, load

_ESCAPES = str.maketrans({"\n": r"\n", "\r": r"\r", "\t": r"\t"})


def add_page_arguments(parser: argparse.ArgumentParser, *more_formats: str) -> None:
    parser.add_argument("page", metavar="PAGE", help="An http or https URL, a file, or - for standard input.")
    parser.add_argument("--format", choices=["text", "json", *more_formats], default="text")


def load_page(location: str) -> Page:
    """Read the page, with the login in SITEMAPPER_AUTH if a crawl that starts there would use that."""
    if not (os.environ.get("SITEMAPPER_AUTH") and location.lower().startswith(WEB)):
        return load(location)
    # Imported late, so that reading a file starts quickly.
    from sitemapper import settings
    from sitemapper.options.config import gather_options

    return load(location, auth=gather_options({"start": location}, vars(settings)).auth)


def describe_parts(analysis: Analysis) -> Iterator[str]:
    width = len(str(len(analysis.parts) - 1))
    for number, part in enumerate(analysis.parts):
        yield f"{number:>{width}}: {part.translate(_ESCAPES)}" if part else f"{number:>{width}}:"


def describe_links(found: PageLinks) -> Iterator[str]:
    yield f"{counted(len(found.links), 'link')}:"
    yield from (f"  {link.text}  {link.url}" for link in found.links)
    yield f"{counted(len(found.images), 'image')}:"
    yield from (f"  {image.url}" for image in found.images)


def describe_tags(stream: Iterable[Tag]) -> Iterator[str]:
    return ("  ".join(filter(None, [tag.name, tag.link, one_line(tag.text)])) for tag in stream)


def describe_sequences(sequences: list[TagSequence]) -> Iterator[str]:
    for sequence in sequences:
        yield f"{' '.join(sequence.tags)}  ({counted(len(sequence.instances), 'instance')})"
        yield from map(_describe_instance, sequence.instances)


def _describe_instance(instance: Instance) -> str:
    match = instance.match if instance.score is None else f"{instance.match} {instance.score}"
    text = one_line(" ".join(tag.text for tag in instance.tags))
    return "  ".join([f"  {match:<9}", text, *(tag.link for tag in instance.tags if tag.link)]).rstrip()


def describe_lists(lists: list[RecordList]) -> Iterator[str]:
    for rank, found in enumerate(lists, 1):
        yield f"{'Main list' if rank == 1 else f'List {rank}'}, {counted(len(found.records), 'record')}:"
        for number, record in enumerate(found.records, 1):
            yield f"  {number}. {record.text}"
            urls = dict.fromkeys(filter(None, [record.url, *(link.url for link in record.links)]))
            yield from (f"     {url}" for url in urls)
            if [*record.fields.values()] != [record.text]:
                yield from describe_fields(record.fields)


def describe_fields(fields: Mapping[str, str]) -> Iterator[str]:
    return (f"     {name}: {value}" for name, value in fields.items())
