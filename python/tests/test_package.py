"""Tests of reading, solving and scoring through the Python package."""

import dataclasses
import json
import multiprocessing
import pickle
import signal
import subprocess
import threading
import time
import zipfile
from pathlib import Path

import numpy
import pandas
import polars
import pytest

import puzzlemill as pm

ROOM = "#######\n#     #\n# @$ .#\n#     #\n#######"
GRID = [[0, 0, 0, 0, 0, 0], [0, 5, 4, 1, 2, 0], [0, 0, 0, 0, 0, 0]]


def timeless(record):
    """Returns a record's fields in order, with the search time blanked because it varies."""
    return list({**record, "seconds": None}.items())


def test_results_are_the_program_s_records(command):
    Path("mixed.xsb").write_text(f"; One\n{ROOM}\n\n{ROOM}\n\n## ##\n#@$.#\n#####\n\n#####\n#$@.#\n#####\n")
    for file, code in [("mixed.xsb", 1), ("corpus/rules/curling.txt", 0), ("corpus/packs/workshop.slc", 0)]:
        command(f"solve {file} --out out --fresh", code)
        records = [json.loads(line) for line in Path("out/levels.jsonl").read_text().splitlines()]
        results = [dataclasses.asdict(result) for result in pm.solve_many(pm.read(file), threads=2)]
        assert list(map(timeless, results)) == list(map(timeless, records))


def test_an_unheeded_box_order_is_named_as_in_the_reports(command):
    Path("plus.sok").write_text(f"{ROOM}\nboxorder 1\ngoalorder 1\n\n{ROOM}\n\n#####\n#$@.#\n#####\nGoalOrder: 1\n")
    command("solve plus.sok --out out")
    reported = [json.loads(line)["detail"] for line in Path("out/levels.jsonl").read_text().splitlines()]
    levels = pickle.loads(pickle.dumps(list(pm.read("plus.sok"))))
    details = [result.detail for result in pm.solve_many(levels)]
    assert details == reported
    assert details[:2] == ["the level was solved without its boxorder and goalorder, as plain Sokoban", None]
    assert details[2].endswith("; the level was taken without its goalorder, as plain Sokoban")


def test_scores_are_the_program_s_lines(command):
    file = "corpus/datasets/answers.jsonl"
    lines = command(f"score {file} --field board --solution-field answer --id-field id").stdout.splitlines()
    answers = [json.loads(line)["answer"] for line in Path(file).read_text().splitlines()]
    scores = pm.score_many(pm.read(file, field="board", id_field="id"), answers)
    assert [list(dataclasses.asdict(score).items()) for score in scores] == [
        list(json.loads(line).items()) for line in lines
    ]


@pytest.mark.parametrize(
    "board",
    [
        GRID,
        tuple(map(tuple, GRID)),
        numpy.array(GRID, dtype=numpy.uint8),
        numpy.array(GRID, dtype=numpy.float32),
        [numpy.array(row) for row in GRID],
        numpy.array(GRID).T,
        numpy.array(GRID)[..., None],
        ["000000", "054120", "000000"],
        "0 0 0 0 0 0\r\n0 5 4 1 2 0\r\n0 0 0 0 0 0\r\n",
    ],
)
def test_a_board_may_come_in_any_form(board):
    result = pm.solve(board, legend="gym-sokoban")
    assert (result.optimal, result.fingerprint) == (2, pm.solve(["######", "#@$ .#", "######"]).fingerprint)


@pytest.mark.parametrize("board", ["", "hello", [], [[]], "\ud800", "## ##\n#@$.#\n#####", f"{ROOM}\n\n{ROOM}"])
def test_a_malformed_board_is_invalid(board):
    assert (pm.solve(board).status, pm.score(board, "R").result) == ("invalid", "invalid")
    assert pm.solve(board).detail


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: pm.solve(None), TypeError),
        (lambda: pm.solve(ROOM, objektive="moves"), TypeError),
        (lambda: pm.solve(ROOM, actions="udlr"), TypeError),
        (lambda: pm.solve(ROOM, objective="steps"), ValueError),
        (lambda: pm.solve(ROOM, legend="ragan"), ValueError),
        (lambda: pm.solve(ROOM, time_limit=float("nan")), ValueError),
        (lambda: pm.solve(ROOM, node_limit=-1), ValueError),
        (lambda: pm.solve_many(ROOM), TypeError),
        (lambda: pm.solve_many(pandas.DataFrame({"board": [ROOM]})), TypeError),
        (lambda: pm.solve_many([ROOM], threads=0), ValueError),
        (lambda: pm.score(ROOM, "R", actions="nsew"), ValueError),
        (lambda: pm.score_many([ROOM], ["R", "R"]), ValueError),
        (lambda: pm.read("missing.sok"), FileNotFoundError),
        (lambda: pm.solve(ROOM, trace=True), TypeError),
        (lambda: pm.score(ROOM, "R", rating=False), TypeError),
        (lambda: pm.solve(GRID, legend={"wall": 0}), ValueError),
        (lambda: pm.solve(GRID, legend={0: "wall"}), TypeError),
        (lambda: pm.solve(GRID, legend={"wall": 0.5}), TypeError),
    ],
)
def test_a_bad_argument_raises(call, error):
    with pytest.raises(error):
        call()


def test_answers_may_be_arrays_of_actions():
    score = pm.score(GRID, numpy.array([0, 1, 4, 4]), legend="gym-sokoban", actions="_udlrudlr", blocked="skip")
    assert (score.result, score.steps, score.solution_moves) == ("optimal", 4, 2)
    assert pm.score(ROOM, ["right\n", "right\n"]).result == "optimal"


def test_named_actions_skip_what_is_blocked_and_walking_never_pushes():
    scores = pm.score_many([ROOM] * 2, [[8, 8], [8, 4, 4]], actions="gym-sokoban", objective="moves")
    assert [(score.result, score.excess) for score in scores] == [("incomplete", None), ("solved", 1)]
    assert pm.score(ROOM, [8, 4, 4], actions="gym-sokoban", blocked="fail").result == "illegal"
    assert pm.score(ROOM, [8, 4, 4], actions="_udlrudlr").result == "illegal"


@pytest.mark.parametrize(
    "column", [list, pandas.Series, lambda texts: pandas.Series(texts, dtype="string"), polars.Series]
)
def test_a_gap_in_a_column_of_answers_costs_no_other(column):
    scores = pm.score_many(column([ROOM, ROOM]), column(["RR", None]))
    assert [score.result for score in scores] == ["optimal", "unreadable"]


ICE_MAP = "S.0.\n....\n.0.F"


def test_an_ice_map_has_its_rules_unless_they_are_given():
    Path("map.txt").write_text(ICE_MAP)
    (level,) = pm.read("map.txt", legend="ice")
    copies = [level, pickle.loads(pickle.dumps(level)), dataclasses.replace(level, title="Copy")]
    assert [result.optimal for result in pm.solve_many([*copies, level.board])] == [4, 4, 4, None]
    assert [score.result for score in pm.score_many([level.board, level], ["RDRD"] * 2)] == ["illegal", "optimal"]
    assert pm.solve(ICE_MAP, legend="ice").optimal == 4
    assert pm.solve(ICE_MAP, legend="ice", edge="open").status == "unsolvable"
    assert pm.solve(level, max_throws=3).reason == "over-max-throws"


def test_a_level_has_the_rules_that_its_file_states():
    text = "Rules: edge=wall\n3 2\n2 0 0\n0 0 3\n"
    Path("rink.txt").write_text(text)
    (level,) = pm.read("rink.txt")
    assert level.rules == "edge=wall"
    copies = [level, pickle.loads(pickle.dumps(level)), text, level.board]
    assert [result.optimal for result in pm.solve_many(copies)] == [2, 2, 2, None]
    assert pm.solve(level, edge="open").status == "unsolvable"


def test_a_node_limit_alone_lifts_the_time_limit():
    (hard,) = pm.read("hard.xsb")
    assert pm.solve(hard, node_limit=10**12, time_limit=0.05).reason == "time-limit"
    # The default time limit would end the search a second before this does.
    interrupter = threading.Timer(11, signal.raise_signal, [signal.SIGINT])
    interrupter.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            pm.solve(hard, node_limit=10**12)
    finally:
        interrupter.cancel()


def test_rating_can_be_left_out():
    assert (pm.solve(ROOM).grade, pm.solve(ROOM, rating=False).grade) == ("trivial", None)
    assert [result.surprisal for result in pm.solve_many([ROOM], rating=False)] == [None]


def test_a_legend_may_be_a_dict():
    numbers = {"wall": -1, "floor": [0, 100], "goal": numpy.int64(9), "box": 8, "box_on_goal": 17, "player": 7}
    assert pm.solve(numpy.array([[-1, 7, 8, 100, 0, 9, 17]]), legend=numbers).optimal == 3
    letters = {"wall": ",", "floor": "=", "goal": "g", "box": "b", "player": "m"}
    Path("row.txt").write_text(",,,,,,\n,mb=g,\n,,,,,,\n")
    assert [pm.solve(level).optimal for level in pm.read("row.txt", legend=letters)] == [2]


def test_a_score_has_a_trace_and_takes_padded_actions():
    score = pm.score(ROOM, numpy.array([4, 1, -1, -1]), actions="gym-sokoban", objective="moves", trace=True)
    assert (score.steps, score.remaining, score.hint, score.first_mistake) == (2, 2, "d", 2)
    assert score.distances == (2, 1, 2)
    assert pm.score(ROOM, "RurD", trace=True).distances == (2, 1, 1, 1, pm.DEAD)


def test_messages_name_arguments_and_leave_the_user_s_text_alone():
    (hard,) = pm.read("hard.xsb")
    assert pm.solve(hard, node_limit=1).detail.endswith("try a larger `node_limit`")
    assert pm.solve(hard, time_limit=0.001).detail.endswith("try a larger `time_limit`")
    assert pm.score(ROOM, [4, 4]).detail.endswith("list those with `actions`")
    assert pm.solve(GRID).detail.endswith("need `legend`")
    with pytest.raises(pm.ReadError, match=r'the `field` "a --legend" \(it has: id, board\)'):
        list(pm.read("corpus/datasets/test.csv", field="a --legend"))


def test_a_folder_is_read_as_the_program_walks_it(command):
    command("solve corpus/packs --out corpus/packs/run")
    records = [json.loads(line) for line in Path("corpus/packs/run/levels.jsonl").read_text().splitlines()]
    places = [(level.file, level.level) for level in pm.read("corpus/packs")]
    assert places == [(record["file"], record["level"]) for record in records]
    with pytest.raises(pm.ReadError, match="no file in it has a level"):
        list(pm.read("corpus/packs/run"))


def test_a_flattened_board_is_not_taken_for_a_corridor():
    assert "flat" in pm.solve(numpy.array(GRID).ravel(), legend="gym-sokoban").detail


def test_a_changed_level_is_solved_as_changed():
    level = next(pm.read("corpus/packs/first-steps.sok"))
    assert pm.solve(dataclasses.replace(level, board=ROOM)).solution == "RR"


def test_what_comes_back_can_be_pickled_and_read():
    level = next(pm.read("corpus/packs/first-steps.sok"))
    for value, shown in [(level, level.title), (pm.solve(ROOM), "optimal=2"), (pm.score(ROOM, "RurD"), "fatal_step=4")]:
        assert pickle.loads(pickle.dumps(value)) == value
        assert shown in repr(value)
    assert pm.solve(pickle.loads(pickle.dumps(level))).fingerprint == level.fingerprint


def test_a_pickled_level_keeps_its_stored_solution():
    Path("detour.sok").write_text(f"{ROOM}\n\nSolution\nudRR\n")
    (level,) = pickle.loads(pickle.dumps(list(pm.read("detour.sok"))))
    result = pm.solve(level, objective="moves", node_limit=0)
    assert (result.status, result.solution) == ("feasible", "udRR")


def test_a_pickled_level_keeps_its_exact_size():
    Path("bare.json").write_text(json.dumps([{"board": [[5, 4, 2]]}]))
    (level,) = pickle.loads(pickle.dumps(list(pm.read("bare.json", field="board", legend="gym-sokoban"))))
    results = pm.solve_many([level, level.board])
    assert [(result.width, result.height, result.optimal) for result in results] == [(3, 1, 1), (5, 3, 1)]


def test_reading_says_what_it_lost():
    Path("odd.txt").write_text(f"{ROOM}\n\nWWWWW\nWmbgW\nW___W\nWWWWW\n")
    with pytest.warns(pm.ReadWarning, match="odd.txt:7"):
        assert len(list(pm.read("odd.txt"))) == 1
    with zipfile.ZipFile("mixed.zip", "w") as archive:
        archive.writestr("room.xsb", ROOM)
        archive.write("corpus/datasets/test.csv", "test.csv")
    with pytest.warns(pm.ReadWarning, match="test.csv"):
        assert len(list(pm.read("mixed.zip"))) == 1
    Path("cut.json").write_text(json.dumps([ROOM, ROOM])[:-9])
    levels = pm.read("cut.json", field=".")
    assert next(levels).board == ROOM + "\n"
    with pytest.raises(pm.ReadError, match="cut.json"):
        next(levels)


def optima(count):
    return [result.optimal for result in pm.solve_many([ROOM] * count, threads=2)]


# Other tests' libraries have threads, which Python warns of.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forked_workers_can_search_after_their_parent_has():
    assert optima(3) == [2, 2, 2]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(optima, [1, 2]).get(timeout=60) == [[2], [2, 2]]


@pytest.mark.parametrize(
    "search",
    [
        pm.solve,
        lambda level, **limit: pm.solve_many([level] * 9, **limit),
        lambda level, **limit: pm.score(level, "", **limit),
        lambda level, **limit: pm.Oracle(**limit).label([level]),
        lambda level, **limit: pm.Oracle(threads=1, **limit).label([level]),
    ],
)
def test_another_thread_runs_during_a_search_and_can_interrupt_it(search):
    (hard,) = pm.read("hard.xsb")
    interrupter = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        interrupter.start()
        search(hard, time_limit=None)
    interrupter.join()


def test_the_command_stops_on_ctrl_c_with_its_reports():
    with subprocess.Popen(["puzzlemill", "solve", "hard.xsb", "--time-limit", "1m", "--out", "out", "-q"]) as run:
        while run.poll() is None and not Path("out/puzzlemill.listing").exists():
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
    assert run.returncode == 130
    assert json.loads(Path("out/summary.json").read_text())["complete"] is False
