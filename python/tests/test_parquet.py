"""Tests against Parquet files as another program, polars, writes and reads them."""

import json
from pathlib import Path

import polars
import pytest

import puzzlemill as pm

BOARDS = [f"{'#' * (gap + 5)}\n#@${' ' * gap}.#\n{'#' * (gap + 5)}" for gap in range(20)]
OPTIMA = list(range(1, 21))
TABLE = polars.DataFrame(
    {
        "id": [2**60 + index for index in range(20)],
        "text": BOARDS,
        "rows": [board.splitlines() for board in BOARDS],
        "cells": [[list(row) for row in board.splitlines()] for board in BOARDS],
        "meta": [{"seed": 0.5, "grid": board} for board in BOARDS],
        "pack": [[{"grid": board}] for board in BOARDS],
        "actions": [[4] * optimum for optimum in OPTIMA],
    }
)


@pytest.mark.parametrize("compression", ["uncompressed", "snappy", "zstd", "gzip"])
def test_every_shape_of_column_gives_the_same_levels(compression):
    TABLE.write_parquet("a.parquet", compression=compression, row_group_size=7)
    for field in ["text", "rows", "cells", "meta.grid", "pack.grid"]:
        results = pm.solve_many(pm.read("a.parquet", field=field, id_field="id"))
        assert [(result.optimal, int(result.title)) for result in results] == list(
            zip(OPTIMA, TABLE["id"], strict=True)
        )


def test_a_row_without_a_board_keeps_its_place():
    polars.DataFrame({"board": [BOARDS[0], None, BOARDS[2]]}).write_parquet("a.parquet")
    results = pm.solve_many(pm.read("a.parquet", field="board"))
    assert [(result.line, result.optimal) for result in results] == [(1, 1), (2, None), (3, 3)]


def test_another_compression_is_named():
    TABLE.write_parquet("a.parquet", compression="lz4")
    with pytest.raises(pm.ReadError, match="LZ4"):
        list(pm.read("a.parquet", field="text"))


def test_lists_of_actions_are_scored(command):
    TABLE.write_parquet("a.parquet")
    lines = command("score a.parquet --field rows --solution-field actions --actions _udlr").stdout.splitlines()
    assert [json.loads(line)["result"] for line in lines] == ["optimal"] * 20


def test_polars_reads_the_report(command):
    command("solve corpus/packs corpus/rules --out out --reports json,parquet")
    records = [json.loads(line) for line in Path("out/levels.jsonl").read_text().splitlines()]
    assert polars.read_parquet("out/levels.parquet").to_dicts() == records
