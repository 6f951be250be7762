use residua_core::least_squares::{Design, Fit};
use residua_core::selection::*;

use crate::{assert_digits, simulate};

const METHODS: [Method; 4] =
    [Method::Stepwise, Method::Forward, Method::Backward, Method::Descending];

/// Eight terms in ten columns: one of three columns, one that requires two others, and sometimes a
/// forced one.
fn terms(seed: u64) -> Vec<Term> {
    let columns: [&[usize]; 8] = [&[0], &[1], &[2, 3, 4], &[5], &[6], &[7], &[8], &[9]];
    let mut terms = columns.map(|columns| Term { columns: columns.to_vec(), ..Term::default() });
    terms[7].requires = vec![1, 3];
    terms[5].forced = seed.is_multiple_of(3);
    terms.to_vec()
}

fn refit(x: &[Vec<f64>], y: &[f64], terms: &[Term], chosen: &[usize]) -> Fit {
    Design::new(columns_of(terms, chosen).iter().map(|&j| &x[j]), y).fit().unwrap()
}

fn allowed(terms: &[Term], chosen: &[usize]) -> bool {
    let has = |term: &usize| chosen.contains(term);
    terms
        .iter()
        .enumerate()
        .all(|(index, term)| if has(&index) { term.requires.iter().all(has) } else { !term.forced })
}

fn rules(method: Method) -> Rules {
    Rules { method, thresholds: Thresholds::P { enter: 0.3, remove: 0.3 }, intercept: true }
}

/// The terms moved, found by refitting every neighbouring model.
fn steps_by_refitting(x: &[Vec<f64>], y: &[f64], terms: &[Term], method: Method) -> Vec<usize> {
    let from_all = matches!(method, Method::Backward | Method::Descending);
    let mut chosen: Vec<usize> =
        (0..terms.len()).filter(|&term| from_all || terms[term].forced).collect();
    let mut steps = Vec::new();
    loop {
        let current = refit(x, y, terms, &chosen);
        let (mut removals, mut entries) = (Vec::new(), Vec::new());
        for term in 0..terms.len() {
            let other: Vec<usize> =
                (0..terms.len()).filter(|t| chosen.contains(t) != (*t == term)).collect();
            let fit = refit(x, y, terms, &other);
            match (allowed(terms, &other), chosen.contains(&term)) {
                (true, true) => {
                    removals.push((current.test_against(&fit).unwrap().p(), term, other))
                }
                (true, false) => {
                    entries.push((fit.test_against(&current).unwrap().p(), term, other))
                }
                _ => {}
            }
        }
        let removal = removals
            .into_iter()
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|m| m.0 > 0.3 && method != Method::Forward);
        let entry = entries
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|m| m.0 < 0.3 && method != Method::Backward);
        let Some((_, term, other)) = removal.or(entry) else { return steps };
        steps.push(term);
        chosen = other;
    }
}

#[test]
fn steps_match_refitting() {
    let mut reversals = 0;
    for seed in 0..30 {
        let ((mut x, y), terms) = (simulate(seed, 25, 10), terms(seed));
        // A proxy for the true predictors enters first, and leaves once they are in.
        x[8] = (0..25).map(|row| x[8][row] + x[0][row] + x[3][row] + x[6][row]).collect();
        let full = Design::new(&x, &y).fit().unwrap();
        for method in METHODS {
            let result = Stepwise::new(full.factor(), &terms, rules(method), &|_| {}).unwrap();
            let moved: Vec<usize> = result.steps.iter().map(|step| step.term).collect();
            assert_eq!(
                moved,
                steps_by_refitting(&x, &y, &terms, method),
                "seed {seed}, {method:?}"
            );
            let last = result.last();
            assert_digits(
                [refit(&x, &y, &terms, &last.terms).unexplained()],
                &[last.quality.unexplained],
                11,
            );
            reversals +=
                result.steps.iter().filter(|step| step.entered != result.steps[0].entered).count();
        }
    }
    assert!(reversals > 5, "the data must exercise removal after entry");
}

#[test]
fn subsets_match_brute_force() {
    for seed in 0..12 {
        let ((mut x, y), terms) = (simulate(seed, 25, 10), terms(seed));
        if seed % 4 == 1 {
            x[8] = x[0].iter().zip(&x[6]).map(|(a, b)| a + b).collect();
        }
        let mut all: Vec<(usize, f64)> = Vec::new();
        for set in 1..256 {
            let chosen: Vec<usize> = (0..8).filter(|term| set >> term & 1 == 1).collect();
            let fit = refit(&x, &y, &terms, &chosen);
            if allowed(&terms, &chosen) && fit.rank() == fit.coefficients().len() {
                all.push((chosen.len(), fit.unexplained().unwrap()));
            }
        }
        all.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let best: Vec<f64> = all
            .chunk_by(|a, b| a.0 == b.0)
            .flat_map(|size| size.iter().take(3))
            .map(|s| s.1)
            .collect();
        let found =
            best_subsets(Design::new(&x, &y).fit().unwrap().factor(), &terms, true, 3, 8, &|_| {});
        assert_digits(found.iter().map(|subset| subset.quality.unexplained), &best, 11);
    }
}

fn single_terms(count: usize) -> Vec<Term> {
    (0..count).map(|column| Term { columns: vec![column], ..Term::default() }).collect()
}

#[test]
fn twins_and_constants_never_enter_and_an_exact_fit_ends_the_search() {
    let (mut x, _) = simulate(1, 30, 6);
    x[1] = vec![4.0; 30];
    x[3] = x[2].iter().map(|v| 1.8 * v + 32.0).collect();
    let y: Vec<f64> = x[2].iter().zip(&x[5]).map(|(a, b)| a + 0.3 * b).collect();
    let full = Design::new(&x, &y).fit().unwrap();
    for method in [Method::Stepwise, Method::Backward, Method::Descending] {
        let result =
            Stepwise::new(full.factor(), &single_terms(6), rules(method), &|_| {}).unwrap();
        assert_eq!(
            (&result.last().terms[..], result.last().quality.unexplained),
            (&[2, 5][..], 0.0),
            "{method:?}"
        );
    }
}

#[test]
fn candidates_may_outnumber_rows() {
    let (x, y) = simulate(2, 12, 16);
    let (full, terms) = (Design::new(&x, &y).fit().unwrap(), single_terms(16));
    let forward = Stepwise::new(full.factor(), &terms, rules(Method::Forward), &|_| {}).unwrap();
    assert!(forward.last().quality.df_residual >= 1.0);
    assert_eq!(
        Stepwise::new(full.factor(), &terms, rules(Method::Backward), &|_| {}),
        Err(TooFewCases)
    );
    let pairs = (0..16).flat_map(|a| (0..a).map(move |b| [b, a]));
    let best =
        pairs.map(|pair| refit(&x, &y, &terms, &pair).unexplained().unwrap()).fold(1.0, f64::min);
    assert_digits(
        [best_subsets(full.factor(), &terms, true, 1, 2, &|_| {})[1].quality.unexplained],
        &[best],
        11,
    );
}

#[test]
fn leaving_one_out_gives_the_deleted_residuals() {
    let (x, y) = simulate(3, 20, 3);
    let design = Design::new(&x, &y);
    let folds = assign_folds(20, 20, 1);
    let validation = Validation::new(
        &design,
        None,
        &single_terms(3),
        (&folds, 20),
        &|_| Some(vec![0, 1, 2]),
        &|_| {},
    )
    .unwrap();
    let fit = design.fit().unwrap();
    let errors: Vec<f64> = fit
        .residuals(&design)
        .iter()
        .zip(fit.leverages(&design, None))
        .map(|(e, h)| e / (1.0 - h))
        .collect();
    assert_digits(
        y.iter().zip(&validation.predictions).map(|(y, predicted)| y - predicted),
        &errors,
        11,
    );
    let press: f64 = errors.iter().map(|e| e * e).sum();
    assert_digits(
        [validation.score(&design, None, 0..20).unwrap().root_mean_square],
        &[(press / 20.0).sqrt()],
        12,
    );
}
