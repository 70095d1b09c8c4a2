"""Optimal solving of Sokoban ("push") and curling puzzles, scoring of answers to them, and exact distances.

>>> import puzzlemill as pm
>>> pm.solve(["######", "#@$ .#", "######"]).solution
'RR'
>>> pm.score(["######", "#@$ .#", "######"], "right").result
'incomplete'
"""

from ._native import VERSION as _VERSION
from ._options import Options
from ._oracle import BLOCKED, DEAD, INVALID, UNKNOWN, Labels, Oracle
from ._read import ReadError, ReadWarning, read
from ._records import Level, Result, Score
from ._solve import score, score_many, solve, solve_many

__version__ = _VERSION
__all__ = [
    "BLOCKED",
    "DEAD",
    "INVALID",
    "UNKNOWN",
    "Labels",
    "Level",
    "Options",
    "Oracle",
    "ReadError",
    "ReadWarning",
    "Result",
    "Score",
    "read",
    "score",
    "score_many",
    "solve",
    "solve_many",
]

# Pickles and tracebacks should name the public module, because the private ones may be renamed.
for _class in (Labels, Level, Oracle, ReadError, ReadWarning, Result, Score):
    _class.__module__ = __name__
