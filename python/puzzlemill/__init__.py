"""Optimal solving of Sokoban ("push") and curling puzzles, and scoring of answers to them.

>>> import puzzlemill as pm
>>> pm.solve(["######", "#@$ .#", "######"]).solution
'RR'
>>> pm.score(["######", "#@$ .#", "######"], "right").result
'incomplete'
"""

from ._native import VERSION as _VERSION
from ._read import ReadError, ReadWarning, read
from ._records import Level, Result, Score
from ._solve import Options, score, score_many, solve, solve_many

__version__ = _VERSION
__all__ = [
    "Level",
    "Options",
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
for _class in (Level, ReadError, ReadWarning, Result, Score):
    _class.__module__ = __name__
