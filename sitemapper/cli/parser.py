"""argparse, with errors of one line."""

import argparse
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn

from sitemapper.model.errors import UsageError

_TRUTH = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(["false", "no", "off", "0"], False)


class Parser(argparse.ArgumentParser):
    def __init__(self, **kwargs: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        super().__init__(allow_abbrev=False, **kwargs)

    def lead_with_examples(self, operands: str, examples: dict[str, str]) -> None:
        """Begin the help with examples, for a command with too many flags to list in its usage.

        *examples* maps each purpose to the words that follow the command.
        """
        self.usage = f"%(prog)s [OPTIONS] {operands}"
        self.formatter_class = argparse.RawDescriptionHelpFormatter
        lines = (f"  # {purpose}\n  {self.prog} {words}" for purpose, words in examples.items())
        self.description = "\n".join([f"{self.description}\n\nexamples:", *lines])

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        given, unknown = super().parse_known_args([*self._spell_out_switches(args)], namespace)
        for flag in (argument.partition("=")[0] for argument in unknown if argument.startswith("-")):
            nearest = get_close_matches(flag, self._flags(), n=1)
            raise UsageError(f"unknown option {flag}" + (f"; did you mean {nearest[0]}?" if nearest else ""))
        # argparse takes operands from one place only, but a hook adds its files after its flags.
        if hasattr(given, "starts"):
            given.starts, unknown = [*given.starts, *unknown], []
        return given, unknown

    def _flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]

    def _spell_out_switches(self, arguments: Sequence[str]) -> Iterator[str]:
        """Let a switch take a value, as a spider argument does: `--skip-cgi=no` is `--no-skip-cgi`."""
        flags, rest = self._flags(), list(reversed(arguments))
        while rest:
            argument = rest.pop()
            flag, equals, value = argument.partition("=")
            negated = f"--no-{flag.removeprefix('--')}"
            if flag.startswith("--") and negated in flags:
                if not equals and rest and rest[-1].lower() in _TRUTH:
                    value = rest.pop()
                if value.lower() in _TRUTH:
                    argument = flag if _TRUTH[value.lower()] else negated
            # argparse would take the output `-:FORMAT` for a flag.
            yield f"stdout:{argument[1:]}" if argument.startswith("-:") else argument
