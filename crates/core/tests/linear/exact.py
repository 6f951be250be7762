"""Write exact.json: ill-conditioned polynomial fits, solved in rational arithmetic."""

import json
import math
import random
from fractions import Fraction
from pathlib import Path


def solve(x: list[float], y: list[float], degree: int) -> dict[str, list[float]]:
    """Sweep the exact cross-products of [1, x, x², …, y]."""
    size = degree + 1
    rows = [[Fraction(u) ** k for k in range(size)] + [Fraction(v)] for u, v in zip(x, y, strict=True)]
    span = range(size + 1)
    table = [[sum(row[i] * row[j] for row in rows) for j in span] for i in span]
    for k in range(size):
        pivot, table[k][k] = table[k][k], Fraction(1)
        table[k] = [entry / pivot for entry in table[k]]
        for i in span:
            if i != k:
                factor, table[i][k] = table[i][k], Fraction(0)
                table[i] = [a - factor * b for a, b in zip(table[i], table[k], strict=True)]
    variance = table[size][size] / (len(x) - size)
    return {
        "x": x,
        "y": y,
        "estimate": [float(table[k][size]) for k in range(size)],
        "se": [math.sqrt(variance * table[k][k]) for k in range(size)],
    }


def main() -> None:
    rng = random.Random(1)
    narrow = [round(rng.uniform(-9, -3), 6) for _ in range(60)]
    steps = [float(k) for k in range(21)]
    years = [float(k) for k in range(1980, 2021)]
    # Alternating binomial coefficients are orthogonal to every lower power.
    large_residual = [sum(u**k for k in range(6)) + 100 * (-1) ** k * math.comb(20, k) for k, u in enumerate(steps)]
    problems = {
        "tenth degree": solve(narrow, [round(math.atan(u + 6) + rng.gauss(0, 0.01), 4) for u in narrow], 10),
        "large residual": solve(steps, large_residual, 5),
        "calendar years": solve(years, [round(math.sin(u / 9) + rng.gauss(0, 0.1), 3) for u in years], 4),
    }
    lines = [f"{json.dumps(name)}: {json.dumps(problem)}" for name, problem in problems.items()]
    Path(__file__).with_suffix(".json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
