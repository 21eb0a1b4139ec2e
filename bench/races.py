"""Prints rows that set our time beside a peer's."""

from dataclasses import dataclass

from timing import Job, Timer, milliseconds

HEADER = "| Work | Ours | Peer | Result | Goal |\n|---|---|---|---|---|"


@dataclass(frozen=True)
class Race:
    """Its goal is to be `at_least` so many times as fast, or to take `at_most` so many as long."""

    work: str
    ours: Job
    peer: Job
    at_least: float = 0
    at_most: float = 0


def print_comparison(
    work: str, peer: str, ours: float, theirs: float, at_least: float = 0, at_most: float = 0
) -> None:
    if at_least:
        result, is_met = f"{theirs / ours:.1f}x as fast", theirs / ours >= at_least
    else:
        result, is_met = f"{ours / theirs:.2f}x its time", ours / theirs <= at_most
    goal = f"{at_least or at_most}x{'' if is_met else ' (missed)'}"
    print(f"| {work} | {milliseconds(ours)} | {peer} {milliseconds(theirs)} | {result} | {goal} |")


def print_races(races: list[Race], timer: Timer) -> None:
    print(HEADER)
    for race in races:
        ours, theirs = timer.race(race.ours, race.peer)
        peer = str(race.peer.command[0])
        print_comparison(race.work, peer, ours, theirs, race.at_least, race.at_most)
