"""The command sample."""

from tilework.cli.declaring import option
from tilework.cli.options import APPROX, SEED, BoardWord, Limits, Weighted
from tilework.cli.showing import Showing, explained
from tilework.numbers import read_integer
from tilework.questions.tilings.sample import samples


def sample(
    described: Weighted,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    seed: str | None = SEED,
    approx: bool = APPROX,
    number: str = option("-n --number COUNT", "How many. The default is 1.", "1"),
) -> None:
    """Draw tilings at random, each exactly as likely as any other, or by --weight.

    tilework sample aztec:100 --seed 1 -o arctic.png
    tilework sample 6x8 -t tetris -n 3
    tilework sample 30x30 -t tetrominoes --approx -o floor.csv
    """
    problem = described.finite(board)
    count = read_integer(number, "the number of samples", least=1)
    limits.tell_of(problem, "sampling")
    with explained(problem, showing):
        showing.require_room(problem, count)
        showing.show(samples(problem, count, seed, approx))
