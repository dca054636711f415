"""Counts as lines and as JSON, with what is said about them on standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence

import click

from tilework.arithmetic.digits import decimal
from tilework.cli.declaring import STATUS
from tilework.cli.options import Limits
from tilework.cli.output import print_json
from tilework.methods.candidate import Estimate
from tilework.numbers import plural
from tilework.questions.counts.count import Answer, Question, in_all
from tilework.questions.counts.verify import UNVERIFIED, Verdict, combined
from tilework.runtime.limits import show_bytes, show_seconds


def about(question: Question) -> dict[str, object]:
    board = question.problem.board.description
    modulus = question.modulus and decimal(question.modulus)
    return {"board": board, "tiles": str(question.problem.tiles), "mod": modulus}


def rows(question: Question, answer: Answer) -> Iterator[list[str]]:
    """Each count, after the number of pieces for each --by. With several, zeros are left out."""
    by = len(question.problem.tracked)
    terms = answer.terms.items() if by > 1 else enumerate(answer.counts)
    for index, count in terms if answer.terms else [(0, 0)]:
        yield [*map(str, answer.counters.tracked_digits(index) or (0,) * by), decimal(count)]


def line(question: Question, answer: Answer) -> str:
    """One board's answer among many. With several --by it has rows, and an empty line after."""
    if len(question.problem.tracked) > 1:
        return "".join(" ".join(row) + "\n" for row in rows(question, answer))
    return " ".join(map(decimal, answer.counts or [0]))


def data(question: Question, answer: Answer) -> dict[str, object]:
    by, entry = len(question.problem.tracked), dict[str, object]()
    if by > 1:
        entry["counts"] = [
            {"used": list(map(int, used)), "count": count}
            for *used, count in rows(question, answer)
        ]
    elif by:
        entry["counts"] = list(map(decimal, answer.counts))
    else:
        entry["count"] = decimal(answer.total)
    return entry | {"method": answer.method} | verdict_data(question, [answer])


def verdict_data(question: Question, answers: Sequence[Answer]) -> dict[str, object]:
    """With --verify: how all these answers were checked, or null unless each was."""
    if not question.verify:
        return {}
    verdict = combined([answer.verdict for answer in reversed(answers)]) if answers else None
    return {"verified": verdict and verdict.route, "unchecked": verdict and verdict.unchecked}


def reported(question: Question, answers: Iterable[Answer], limits: Limits) -> Iterator[Answer]:
    """Each answer as it comes. After the last, the method and the verdict are told."""
    last, verdicts, missed = None, dict[Verdict | None, None](), 0
    for last in answers:
        verdicts[last.verdict] = None
        missed += last.verdict is None
        yield last
    if last:
        limits.tell_of(question.problem, last.method, question.modulus)
    if last and question.verify:
        verdict = combined([last.verdict, *verdicts])
        print(_in_words(verdict, missed, len(verdicts) > 1), file=sys.stderr)
        if not verdict:
            click.get_current_context().meta[STATUS] = 3


def _in_words(verdict: Verdict | None, missed: int, others_passed: bool) -> str:
    if not verdict:
        which = f" for {plural(missed, 'count')}; the others agree" if others_passed else ""
        return f"not verified: {UNVERIFIED}{which}"
    if not verdict.unchecked:
        return f"verified by {verdict.route}"
    return (
        f"verified by {verdict.route}; not checked, as both use it: {', '.join(verdict.unchecked)}"
    )


def print_estimate(question: Question, routes: list[Estimate], as_json: bool) -> None:
    whole = in_all(routes)
    seconds, size, sharing = whole.seconds, whole.bytes, whole.sharing
    near = "at least" if whole.at_least else "about"
    if as_json:
        figures = {"method": whole.method, "seconds": seconds, "bytes": size}
        shared = {name: int(value) for name, value in sharing._asdict().items()} if sharing else {}
        print_json(about(question) | figures | {"at_least": whole.at_least} | shared)
        return
    print(f"method: {whole.method}")
    print("time:", "not known in advance" if seconds is None else f"{near} {show_seconds(seconds)}")
    print("memory:", "not known in advance" if size is None else f"{near} {show_bytes(size)}")
    if sharing and sharing.workers:
        each = show_bytes(sharing.worker_bytes)
        print(f"memory for each worker: about {each}, with {plural(sharing.workers, 'worker')}")
    if sharing:
        print(f"disk: at most {show_bytes(sharing.disk_bytes)} in all")
        print(f"exchanged: about {show_bytes(sharing.slice_bytes)} for each slice")
