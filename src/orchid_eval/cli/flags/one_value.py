"""For a flag that a user may repeat to mean both values, where argparse would keep the last in silence."""

import argparse


class OneValue(argparse.Action):
    refusal = "takes one value, and was given both {} and {}. Keep one."

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        given: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if (earlier := getattr(given, self.dest)) not in (None, value):
            parser.error(f"{flag} {self.refusal.format(earlier, value)}")
        setattr(given, self.dest, value)


class OneSheet(OneValue):
    refusal = "takes one sheet. To read several, save each as a file of its own."
