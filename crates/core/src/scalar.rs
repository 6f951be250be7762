//! Roots and minima of a function of one number.

/// The x between `a` and `b` where `f` changes sign, by Ridders's method.
pub fn root(f: impl Fn(f64) -> f64, mut a: f64, mut b: f64) -> f64 {
    let (mut fa, mut fb) = (f(a), f(b));
    let negligible = 1e-14 * fa.abs().min(fb.abs());
    for _ in 0..100 {
        let middle = 0.5 * (a + b);
        if fa.abs().min(fb.abs()) <= negligible || middle == a || middle == b {
            break;
        }
        let fm = f(middle);
        let leap = (middle - a) * fa.signum() * fm / libm::sqrt(fm * fm - fa * fb);
        let guess = if leap.is_finite() { middle + leap } else { middle };
        for (x, fx) in [(middle, fm), (guess, f(guess))] {
            if (x - a) * (x - b) < 0.0 {
                if (fx < 0.0) == (fa < 0.0) { (a, fa) = (x, fx) } else { (b, fb) = (x, fx) }
            }
        }
    }
    if fa.abs() <= fb.abs() { a } else { b }
}

/// The lowest point of `f` between the neighbours of the lowest of some `(x, f(x))`, ordered by x.
///
/// Takes the vertex of the parabola through the three points that bracket it, and a golden-section
/// step on every third round or when the vertex is of no use.
pub fn minimum(f: impl Fn(f64) -> f64, grid: &[(f64, f64)], tolerance: f64) -> (f64, f64) {
    let lowest = (0..grid.len()).min_by(|&i, &j| grid[i].1.total_cmp(&grid[j].1)).unwrap_or(0);
    let mut best = grid[lowest];
    let (mut left, mut right) = (grid[lowest.max(1) - 1], grid[(lowest + 1).min(grid.len() - 1)]);
    for round in 0..200 {
        let (below, above) = (left.0 - best.0, right.0 - best.0);
        let wider = if above > -below { above } else { below };
        if wider.abs() <= 2.0 * tolerance {
            break;
        }
        let (p, q) = (below * (right.1 - best.1), above * (left.1 - best.1));
        let step = match 0.5 * (below * p - above * q) / (p - q) {
            vertex if vertex.abs() < tolerance => tolerance.copysign(wider),
            vertex if round % 3 < 2 && below < vertex && vertex < above => vertex,
            _ => 0.382 * wider,
        };
        let trial = (best.0 + step, f(best.0 + step));
        match (trial.1 < best.1, step > 0.0) {
            (true, true) => (left, best) = (best, trial),
            (true, false) => (right, best) = (best, trial),
            (false, true) => right = trial,
            (false, false) => left = trial,
        }
    }
    best
}

/// `steps + 1` evenly spaced numbers from `from` to `to`.
pub fn spaced(from: f64, to: f64, steps: usize) -> impl Iterator<Item = f64> + Clone {
    (0..=steps)
        .map(move |i| if i == steps { to } else { from + (to - from) * i as f64 / steps as f64 })
}
