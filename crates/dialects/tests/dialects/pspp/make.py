#!/usr/bin/env python3
"""Runs each script here in PSPP on farm.csv, and writes the numbers that it prints to expected.tsv."""

import csv
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
DATA = HERE.parent / "farm.csv"

# PSPP's headings, and Residua's names for the same statistics.
FIT = {"R": "r", "R Square": "r2", "Adjusted R Square": "adj_r2", "Std. Error of the Estimate": "see"}
ANOVA = {"Sum of Squares": "ss", "Mean Square": "ms"}
COEFFICIENTS = {
    "B": "estimate", "Std. Error": "se", "Beta": "beta", "t": "t", "Sig.": "p",
    "Lower Bound": "lower", "Upper Bound": "upper", "Tolerance": "tolerance", "VIF": "vif",
}  # fmt: skip
DESCRIPTIVES = {
    "N": "n", "Mean": "mean", "S.E. Mean": "se", "Std Dev": "sd", "Variance": "variance", "Kurtosis": "kurtosis",
    "Skewness": "skewness", "Range": "range", "Minimum": "min", "Maximum": "max", "Sum": "sum",
}  # fmt: skip
CORRELATIONS = {"Pearson Correlation": "r", "Sig. (2-tailed)": "p", "N": "n"}

# Through the origin, PSPP adjusts R² as if there were a constant, where Residua agrees with R.
# It also standardises by spreads about zero, where Residua keeps to standard deviations.
DISPUTED = {("origin.sps", "adj_r2"), ("origin.sps", "beta")}

Cell = tuple[str, str, str, str]


def run(script: Path) -> list[list[list[str]]]:
    """The tables that PSPP prints, each with its title as its first row."""
    names = DATA.read_text().splitlines()[0].split(",")
    formats = " ".join(f"{name} {'A8' if name == 'crop' else 'F8.0'}" for name in names)
    with tempfile.NamedTemporaryFile("w", suffix=".sps") as whole:
        whole.write(
            f"SET FORMAT=F40.12.\nGET DATA /TYPE=TXT /FILE='{DATA}' /DELIMITERS=',' /FIRSTCASE=2 /VARIABLES={formats}.\n"
            f"FORMATS yield TO score (F40.12).\n{script.read_text()}"
        )
        whole.flush()
        printed = subprocess.run(["pspp", "-O", "format=csv", whole.name], capture_output=True, text=True, check=True)
    return [list(csv.reader(table.splitlines())) for table in printed.stdout.strip().split("\n\n")]


def named(table: str, row: str, headings: list[str], values: list[str], names: dict[str, str]) -> Iterator[Cell]:
    return ((table, row, names[heading], value) for heading, value in zip(headings, values) if heading in names and value)


def cells(title: str, headings: list[str], rows: list[list[str]]) -> Iterator[Cell]:
    if title.startswith("Model Summary"):
        yield from named("fit", "model", headings, rows[0], FIT)
    elif title.startswith("ANOVA"):
        yield from named("fit", "model", headings, rows[0], {"F": "f"})
        for row in rows:
            yield from named("anova", row[0].lower(), headings, row, ANOVA)
    elif title.startswith("Coefficients"):
        headings = [lower or upper for upper, lower in zip(headings, rows[0])]
        for row in rows[1:]:
            found = named("coefficients", row[0].replace("(Constant)", "(Intercept)"), headings, row, COEFFICIENTS)
            yield from (cell for cell in found if cell[1:3] != ("(Intercept)", "beta"))
    elif title == "Descriptive Statistics":
        for row in rows[:-2]:
            yield from named("descriptives", row[0], headings, row, DESCRIPTIVES)
    elif title == "Correlations":
        own = 0
        for row in (row for row in rows if len(row) == len(headings)):
            own = headings.index(row[0]) if row[0] else own
            for other in range(own + 1, len(headings)):
                yield "correlations", f"{headings[own]}|{headings[other]}", CORRELATIONS[row[1]], row[other]
    elif title == "Data List":
        for case, row in enumerate(rows, 1):
            yield from (("data", str(case), name, value) for name, value in zip(headings, row))
    elif "Frequency" in headings:
        for row in (row for row in rows if row[0] in ("Valid", "") and row[4]):
            yield "frequencies", f"{float(row[1]):g}", "count", row[2]
            yield "frequencies", f"{float(row[1]):g}", "percent", row[4].rstrip("%")


def main() -> None:
    with open(HERE / "expected.tsv", "w") as out:
        for script in sorted(HERE.glob("*.sps")):
            for table in run(script):
                if table[0][0].startswith("Table: "):
                    for cell in cells(table[0][0].removeprefix("Table: "), table[1], table[2:]):
                        if (script.name, cell[2]) not in DISPUTED:
                            print(script.name, *(part.strip() for part in cell), sep="\t", file=out)


if __name__ == "__main__":
    main()
