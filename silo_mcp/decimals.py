"""Decimal arithmetic that does not depend on its caller's settings.

An agent may share a thread with its run, and a calculator of its own may well set `getcontext().prec`. So whatever
loads, arranges, executes or grades a run does so `with usual_decimals()`.
"""

from decimal import ROUND_HALF_EVEN, Context, DivisionByZero, InvalidOperation, Overflow, localcontext
from functools import partial

# Python's defaults, written out, as `DefaultContext` can be changed too.
_USUAL = Context(28, ROUND_HALF_EVEN, -999_999, 999_999, 1, 0, [], [InvalidOperation, DivisionByZero, Overflow])

usual_decimals = partial(localcontext, _USUAL)
