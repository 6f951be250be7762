#!/usr/bin/env python3
"""Try each stated limit from both sides, under caps on memory and time.

Usage: tests/limits.py target/release/residua [WORD...]
With words, only the limits whose names hold one are tried. Needs Linux and 1 GB of disk.
"""
import os
import random
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

MEMORY_BYTES = 4_000_000_000
CPU_SECONDS = 60
REFUSAL_CPU_SECONDS = 5
MB = 1_000_000
FIXTURES = Path(__file__).resolve().parent.parent / "crates/data/tests/data/fixtures"


@dataclass
class Limit:
    name: str
    most: int
    refusal: str
    """Words that the refusal holds."""
    arguments: Callable[[int], list[str]]
    """Writes the input of a size, and gives the arguments that run it."""


def written(pieces: Iterable[bytes], name: str = "data") -> str:
    with open(name, "wb") as file:
        file.writelines(pieces)
    return name


def read(pieces: Iterable[bytes]) -> list[str]:
    return ["--data", written(pieces), "-e", "FILTER OFF"]


def names(count: int, between: str = " ", stem: str = "x") -> str:
    return between.join(f"{stem}{index}" for index in range(1, count + 1))


def run(script: str, rows: int = 20, columns: int = 1, levels: int = 2) -> list[str]:
    """Run a script on noise in y, x1, x2, ..., and a text column g."""
    noise = random.Random(1)
    lines = (
        ",".join(f"{noise.random():.4f}" for _ in range(columns + 1)) + f",k{row % levels}\n" for row in range(rows)
    )
    table = written([f"y,{names(columns, ',')},g\n".encode(), "".join(lines).encode()])
    return ["--data", table, written([script.encode()], "script")]


def spss(script: str) -> list[str]:
    return [*run(script), "--dialect", "spss"]


def file_of(size: int) -> list[str]:
    line = b"1," + b"w" * 997 + b"\n"
    return read([b"x," + b"y" * (997 + size % 1000) + b"\n", *[line] * (size // 1000 - 1)])


def rebuilt(fixture: str, part: str, pieces: Callable[[int], Iterable[bytes]]) -> list[str]:
    """A workbook with one part made anew, given the size of the others."""
    with zipfile.ZipFile(FIXTURES / fixture) as old, zipfile.ZipFile("data", "w", zipfile.ZIP_DEFLATED, True, 1) as new:
        others = [other for other in old.infolist() if other.filename != part]
        for other in others:
            new.writestr(other.filename, old.read(other))
        with new.open(part, "w") as file:
            for piece in pieces(sum(other.file_size for other in others)):
                file.write(piece)
    return ["--data", "data", "-e", "FILTER OFF"]


def unpacking_to(size: int) -> list[str]:
    def padding(others: int) -> list[bytes]:
        return [b" " * MB] * ((size - others) // MB) + [b" " * ((size - others) % MB)]

    return rebuilt("trial.xlsx", "padding", padding)


def ods(rows: int, columns: int, value: str) -> list[str]:
    content = (
        f'<office:body><table:table><table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {value}/>'
        "</table:table-row></table:table></office:body>"
    )
    return rebuilt("trial.ods", "content.xml", lambda _: [content.encode()])


def xls_spanning(rows: int) -> list[str]:
    """The fixture, 100 columns wide, with its last number moved down."""
    book = bytearray((FIXTURES / "trial.xls").read_bytes())
    struct.pack_into("<HH", book, book.index(struct.pack("<d", 3.734)) - 6, rows * 1000 - 1, 100)
    return [*read([book]), "--header", "no"]


def sav(rows: int, columns: int) -> list[str]:
    """Byte-coded numbers, in a file that does not state how many cases it has."""
    head = struct.pack("<4s60s5id84s", b"$FL2", b"", 2, columns, 1, 0, -1, 100, b"")
    variables = [struct.pack("<6i8s", 2, 0, 0, 0, 0x50802, 0x50802, b"V%-7d" % index) for index in range(columns)]
    return read([head, *variables, struct.pack("<2i", 999, 0), b"e" * (rows * columns)])


def project(rows: int) -> list[str]:
    text = (
        f'{{"residua": 1, "name": "a", "edits": [{{"insert-rows": {{"before": 1, "count": {rows}}}}}],'
        '"steps": [{"command": "TITLE \\"a\\""}], "data": {"columns": [{"name": "x", "kind": "number", "values": []}]}}'
    )
    return [written([text.encode()])]


def coded(rows: int) -> list[str]:
    lines = (b"%d,%d\n" % (row * row % 1009, row % 101) for row in range(rows))
    return ["--data", written([b"y,g\n", *lines]), "-e", "CATEGORICAL g", "-e", "MODEL y ~ g"]


def sum_of_parameters(count: int) -> str:
    return "NONLINEAR y = " + " + ".join(f"b{index} * x{index}" for index in range(1, count + 1))


ONE = 'office:value-type="float" office:value="1"'
LIMITS = [
    Limit("file: bytes", 1000 * MB, "1000 MB", file_of),
    Limit("file: bytes in a line", 10 * MB, "10 MB", lambda n: read([b"x,y\n1,a\n2,", b"a" * (n - 2), b"\n3,b\n"])),
    Limit("file: columns", 16_384, "16384", lambda n: run("FILTER OFF", 3, n - 2)),
    Limit("file: rows of 20", 5 * MB, "100 million", lambda n: read([names(20, ",").encode(), (b"\n1" + b",2" * 19) * n])),
    Limit("file: SPSS cases of 40", 2_500_000, "100 million", lambda n: sav(n, 40)),
    Limit("file: sheet rows of 100", MB, "100 million", lambda n: ods(n, 100, ONE)),
    Limit("file: unpacked bytes", 2000 * MB, "2000 MB", unpacking_to),
    Limit("file: XLS span, in 100,000 cells", 40, "4 million", xls_spanning),
    Limit("project: inserted cells", 100 * MB, "100 million", project),
    Limit("language: brackets", 60, "60 deep", lambda n: run(f"COMPUTE z = {'(' * n}y{')' * n}")),
    Limit("language: operations", 500, "500 operations", lambda n: run("COMPUTE z = y" + " + 1" * n)),
    Limit("language: degree", 20, "20", lambda n: run(f"MODEL y ~ poly(x1, {n})", 100)),
    Limit("language: terms", 2000, "2000", lambda n: run(f"MODEL y ~ 0 + {names(n, '+')}", 2100, n)),
    Limit("language: rows of 100 coded values", MB, "100 million", coded),
    Limit("language: analyses", 2500, "2500", lambda n: run(f"REGRESS y WITH {names(n)}", 20, n)),
    Limit("SUBSETS: terms", 64, "64", lambda n: run(f"SUBSETS y ~ {names(n, '+')} SIZE=3", 100, n)),
    Limit("NONLINEAR: parameters", 40, "40", lambda n: run(sum_of_parameters(n), 100, n)),
    Limit("CORRELATE: columns", 500, "500", lambda n: run(f"CORRELATE {names(n)}", 20, n)),
    Limit("PCA: variables", 500, "500", lambda n: run(f"PCA {names(n)}", 600, n)),
    Limit("RIDGE: predictors", 500, "500", lambda n: run(f"RIDGE y ~ {names(n, '+')}", 600, n)),
    Limit("INDICATOR: levels", 500, "500", lambda n: run("INDICATOR g", 1100, 1, n)),
    Limit("CROSSTAB: levels", 100, "100", lambda n: run("COMPUTE h = g\nCROSSTAB g BY h", 1100, 1, n)),
    Limit("DESCRIBE: groups", 200, "200", lambda n: run("DESCRIBE y BY g", 1100, 1, n)),
    Limit("COMPARE: models", 12, "12", lambda n: run("MODEL y ~ x1\n" * n + f"COMPARE {names(n, stem='')}")),
    Limit("CALIBRATE: values", 200, "200", lambda n: run("REGRESS y x1\nCALIBRATE" + " 0.5" * n)),
    Limit("BOOTSTRAP: resamples", MB, "1000000", lambda n: run(f"REGRESS y x1\nBOOTSTRAP N={n}")),
    Limit("BOOTSTRAP: numbers kept", 400_000, "N=400000", lambda n: run(f"MODEL y ~ {names(49, '+')}\nBOOTSTRAP N={n}", 100, 49)),
    Limit("SHUFFLE: work", 58_823, "N=58800", lambda n: run(f"REGRESS y x1\nSHUFFLE N={n}", 100_000)),
    Limit("SIMULATE: work", 800, "=800", lambda n: run(f"SIMULATE N=100000 SAMPLES={n}")),
    Limit("dialects: commands", 500, "500", lambda n: spss("COMPUTE z = 1.\n" * n)),
    Limit("dialects: bytes", 200_000, "200 kB", lambda n: spss("COMPUTE z = 1.".ljust(n))),
]


def holds(program: Path, limit: Limit, size: int) -> bool:
    command = ["prlimit", f"--as={MEMORY_BYTES}", f"--cpu={CPU_SECONDS}", program, "run", *limit.arguments(size)]
    with open("errors", "w+", errors="replace") as errors:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        said = next((line for line in errors if line.startswith("error")), "").strip()
    code, seconds = os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime
    if size <= limit.most:
        is_right = code == 0
    else:
        is_right = code == 1 and limit.refusal in said.replace(",", "") and seconds < REFUSAL_CPU_SECONDS
    outcome = {0: "ran", 1: "refused"}.get(code, "died")
    print(f"{limit.name:36}{size:>14,}  {outcome:8}{seconds:6.1f} s{usage.ru_maxrss / 1000:7.0f} MB", flush=True)
    if not is_right:
        print(f"  WRONG: {said[:400]}", flush=True)
    return is_right


def main() -> None:
    program, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    chosen = [limit for limit in LIMITS if not words or any(word in limit.name for word in words)]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        outcomes = [holds(program, limit, limit.most + past) for limit in chosen for past in (0, 1)]
    print(f"{len(chosen)} limits, {outcomes.count(False)} wrong")
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
