"""Tests of the oracle through the Python package. Its distances are tested at every position in Rust."""

import multiprocessing
import pickle
import signal
import threading
import time

import numpy
import pytest

import puzzlemill as pm

ROOM = "#######\n#     #\n# @$ .#\n#     #\n#######"
# The number of each character of XSB in gym-sokoban is its index here.
GYM_SOKOBAN = "# .*$@+"


def as_grid(board, size):
    """Returns an XSB board in gym-sokoban's numbers, padded with walls to a square."""
    grid = numpy.zeros((size, size), numpy.uint8)
    for row, line in enumerate(board.splitlines()):
        grid[row, : len(line)] = [GYM_SOKOBAN.index(sign) for sign in line]
    return grid


def as_lists(labels):
    assert labels.distance.dtype == labels.after.dtype == numpy.int32
    return labels.distance.tolist(), labels.after.tolist()


def test_labels_have_the_codes_and_the_order_of_moves():
    boards = [ROOM, "#####\n#$@.#\n#####", "## ##\n#@$.#\n#####", "3 2\n2 0 1\n1 3 0\n"]
    distance, after = as_lists(pm.Oracle(objective="moves").label(boards))
    assert distance == [2, pm.DEAD, pm.INVALID, 2]
    assert after == [
        [3, 3, 3, 1],
        [pm.BLOCKED, pm.BLOCKED, pm.BLOCKED, pm.DEAD],
        [pm.INVALID] * 4,
        [pm.DEAD, pm.BLOCKED, pm.DEAD, 1],
    ]
    empty = pm.Oracle().label([])
    assert (empty.distance.shape, empty.after.shape) == ((0,), (0, 4))


@pytest.mark.parametrize(
    "form",
    [
        lambda grids: grids,
        lambda grids: grids.astype(numpy.int64),
        lambda grids: grids.astype(numpy.float32),
        numpy.asfortranarray,
        list,
        lambda grids: grids.tolist(),
        lambda grids: grids[..., None],
        iter,
    ],
)
def test_every_form_of_an_array_gets_the_labels_of_its_text(form):
    levels = list(pm.read("corpus/generated/push-many-boxes.xsb"))[:12]
    expected = pm.Oracle(threads=1).label(levels)
    optima = [pm.DEAD if result.optimal is None else result.optimal for result in pm.solve_many(levels)]
    assert expected.distance.tolist() == optima
    grids = numpy.stack([as_grid(level.board, 16) for level in levels])
    assert as_lists(pm.Oracle(legend="gym-sokoban").label(form(grids))) == as_lists(expected)


@pytest.mark.parametrize("stray", [7, 257, -1, 65_537, 1.5, float("nan")])
def test_a_number_that_the_legend_lacks_spoils_only_its_board(stray):
    grids = numpy.array([[[5, 4, 1, 2]], [[5, 4, stray, 2]], [[5, 4, 4, 2]]])
    assert pm.Oracle(legend="gym-sokoban").label(grids).distance.tolist() == [2, pm.INVALID, pm.INVALID]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: pm.Oracle(objective="steps"), ValueError),
        (lambda: pm.Oracle(threads=0), ValueError),
        (lambda: pm.Oracle(actions="udlr"), TypeError),
        (lambda: pm.Oracle().label(ROOM), TypeError),
        (lambda: pm.Oracle(legend="gym-sokoban").label(as_grid(ROOM, 7)), ValueError),
        (lambda: pm.Oracle(legend="gym-sokoban").label(as_grid(ROOM, 7).tolist()), ValueError),
        (lambda: pm.Oracle(legend="gym-sokoban").label(numpy.zeros((2, 7, 7, 3))), ValueError),
        (lambda: pm.Oracle().label([as_grid(ROOM, 7)]), ValueError),
        (lambda: pm.Oracle().label(5), TypeError),
    ],
)
def test_a_bad_argument_raises(call, error):
    with pytest.raises(error):
        call()


def test_a_limit_gives_unknown():
    labels = pm.Oracle(node_limit=100).label(pm.read("hard.xsb"))
    assert labels.distance.tolist() == [pm.UNKNOWN]


def test_the_oracle_keeps_rooms_within_its_memory_limit():
    levels = list(pm.read("corpus/generated/push-many-boxes.xsb"))
    roomy = pm.Oracle(objective="moves")
    small = pm.Oracle(objective="moves", memory_limit=300_000, node_limit=2_000)
    expected, found = roomy.label(levels[:30]), small.label(levels[:30])
    assert (found.distance != pm.UNKNOWN).any()
    assert 0 < small.memory_used <= 150_000 < roomy.memory_used
    assert ((found.distance == expected.distance) | (found.distance == pm.UNKNOWN)).all()


def distance_of_the_room(oracle):
    return int((oracle or INHERITED).label([ROOM]).distance[0])


INHERITED = pm.Oracle(objective="moves", time_limit=1)


# Other tests' libraries have threads, which Python warns of.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_oracle_survives_pickling_and_a_fork_in_the_middle_of_a_call():
    assert distance_of_the_room(pickle.loads(pickle.dumps(INHERITED))) == 2
    busy = threading.Thread(target=INHERITED.label, args=[list(pm.read("hard.xsb"))])
    busy.start()
    time.sleep(0.2)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(distance_of_the_room, [None, INHERITED]).get(timeout=60) == [2, 2]
    busy.join()


def test_an_interrupted_oracle_works_on():
    oracle = pm.Oracle(time_limit=None)
    interrupter = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        interrupter.start()
        oracle.label(pm.read("hard.xsb"))
    interrupter.join()
    assert oracle.label([ROOM]).distance.tolist() == [2]


def test_a_signal_handler_that_uses_a_busy_oracle_raises():
    oracle = pm.Oracle(time_limit=None)
    earlier = signal.signal(signal.SIGUSR1, lambda *_: oracle.memory_used)
    interrupter = threading.Timer(0.2, signal.raise_signal, [signal.SIGUSR1])
    with pytest.raises(RuntimeError, match="in the middle of a call"):
        interrupter.start()
        oracle.label(pm.read("hard.xsb"))
    interrupter.join()
    signal.signal(signal.SIGUSR1, earlier)
