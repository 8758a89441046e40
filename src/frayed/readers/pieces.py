"""Knows a file's format, and hands the file to that format's reader."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from frayed.core.errors import BadCell, InputError
from frayed.readers import arff, json_files, matrix_market, numbered, parquet, weblog
from frayed.readers.delimited import Delimited, lines_of
from frayed.readers.frames import Piece, from_frame
from frayed.readers.grid import Cells
from frayed.readers.laid_out import read_cells
from frayed.readers.options import ReadOptions
from frayed.readers.planning.separator import SEPARATORS, find_separator
from frayed.readers.sheets import WORKBOOKS, Sheet
from frayed.readers.source import SAMPLE_LINES, Source

# A GMT line is a gene set's name, its description, and its genes.
_GENE_SETS: dict[str, Any] = {
    "layout": "baskets",
    "separator": "tab",
    "header": False,
    "id_column": 0,
    "ignore": 1,
}


def read_piece(source: Source, options: ReadOptions) -> Piece:
    layouts, partition = options.layouts, source.partition
    if source.ending in parquet.ENDINGS:
        return from_frame(*parquet.read_parquet(source, options), partition)
    if source.ending in WORKBOOKS:
        sheet = Sheet(source, options.sheet, options.skip_footer)
        return read_cells(sheet, sheet.sample(options.skip_rows or 0), options, partition)
    if source.ending == ".gmt" and "baskets" in layouts:
        options = replace(
            options, **{k: v for k, v in _GENE_SETS.items() if k not in options.given}
        )
        layouts = options.layouts
    source = source.unpacked().without_last(options.skip_footer)
    lines, is_plain = source.first_lines(options.skip_rows or 0), options.separator is None
    if layouts == ["weblog"] or ("weblog" in layouts and weblog.is_weblog(lines)):
        requests = weblog.read_requests(source.text())
        return Piece(replace(options, layout="weblog"), requests, "web sessions")
    if is_plain and (source.ending in json_files.ENDINGS or json_files.is_json(lines)):
        return from_frame(json_files.read_json(source.text(), options), options, partition)
    if matrix_market.is_matrix_market(lines):
        coded = matrix_market.read_matrix(source, options)
        return Piece(replace(options, layout="onehot"), coded, "a Matrix Market matrix")
    if arff.is_arff(lines):
        frame, categories, usual = arff.read_arff(source.text())
        options = replace(options, layout=usual) if usual in layouts else options
        if options.layouts == ["table"] and options.missing is None:
            options = replace(options, missing="?")
        return from_frame(frame, options, partition, categories)
    telling = _telling_lines(source, lines, options)
    is_bare = is_plain and "baskets" in layouts and not (options.header or options.columns)
    if is_plain and "onehot" in layouts and numbered.is_matrix(telling):
        options = replace(options, separator=" ")
    elif is_bare and numbered.is_numbered(telling, source.ending):
        coded = numbered.read_numbered(source.text(), options.skip_rows, options.missing)
        return Piece(replace(options, layout="baskets"), coded, numbered.HOW)
    text = _delimited(source, lines, telling, options)
    return read_cells(text, text.sample(lines), options, partition)


def _delimited(
    source: Source, lines: list[str], telling: list[str], options: ReadOptions
) -> Delimited:
    skipped, separator = options.skip_rows or 0, options.separator
    if declared := re.fullmatch(r"sep=(.)[,;\s]*", lines[0], re.IGNORECASE):  # as Excel reads
        skipped, separator = max(1, skipped), separator or declared[1]
    return Delimited(source, separator or find_separator(telling, source.ending), skipped)


def _telling_lines(source: Source, lines: list[str], options: ReadOptions) -> list[str]:
    """The first lines; and if few of them hold a separator, later ones that do."""
    head, mark = lines[options.skip_rows or 0 :], rf"[{SEPARATORS}]|^ *\d+ +\d[\d ]*$"
    if options.separator is None and (
        2 * sum(re.search(mark, line) is not None for line in head) < len(head)
        or (source.ending == ".tsv" and not any("\t" in line for line in head))
    ):
        later = lines_of(source.text())[len(lines) :]
        for wanted in ("\t", mark):
            found = later.filter(pc.match_substring_regex(later, wanted))[: SAMPLE_LINES // 2]
            head = head + [f"\n{line}\n" for line in found.to_pylist()]
    return head


def located(bad: BadCell, sources: list[Source], options: ReadOptions) -> InputError:
    """The same complaint with its file and line, if the cell is in delimited text or a sheet."""
    for source in sources:
        if source.ending in (*parquet.ENDINGS, *json_files.ENDINGS):
            continue
        with suppress(InputError), source.error_context():
            if source.ending in WORKBOOKS:
                cells: Cells = Sheet(source, options.sheet)
            else:
                lines = source.first_lines(options.skip_rows or 0)
                cells = _delimited(source, lines, lines[options.skip_rows or 0 :], options)
            place = None
            for row, line in cells.numbered_rows(options.skip_rows or 0):
                texts = [cell.strip() for cell in row]
                if place is None and bad.column in texts:
                    place = texts.index(bad.column) - len(texts)
                elif bad.cell in (texts if place is None else texts[place:][:1]):
                    return InputError(f"cannot read {source.name}: line {line:,}: {bad}")
    return InputError(f"cannot read {sources[0].name if len(sources) == 1 else 'the files'}: {bad}")
