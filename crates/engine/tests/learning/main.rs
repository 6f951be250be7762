//! Explanations of statistics, opening sentences and lessons.

mod explanations;
mod lessons;
#[path = "../support/mod.rs"]
mod support;

#[test]
fn summaries_open_with_sentences() {
    const TABLE: &str = "a,b,c,g\n1,9,2,u\n2,7,1,u\n3,6,4,v\n4,3,3,u\n5,0,5,w\n";
    // The quartiles, correlations and α are R's quantile, cor.test and a direct sum of variances.
    for (command, expected) in [
        (
            "DESCRIBE a",
            "a: the mean is 3, and values run from 1 to 5; the middle half lies between 2 and 4.",
        ),
        ("TALLY g", "The commonest value of g is u, at 60%."),
        ("TALLY a", "5 values of a are the commonest, at 20% each."),
        (
            "CORRELATE a b",
            "The correlation of a with b is −0.984 (p = 0.0025): one tends to fall as the other rises.",
        ),
        (
            "CORRELATE a c",
            "The correlation of a with c is 0.800, which chance alone could well give (p = 0.1041).",
        ),
        (
            "CORRELATE a b c",
            "Of the 3 pairs, the strongest correlation is that of a with b, −0.984.",
        ),
        (
            "ALPHA a c",
            "As one scale, the 2 items have α = 0.889, which reaches the 0.7 that is often asked for.",
        ),
    ] {
        assert_eq!(support::report(TABLE, command).summary, [expected]);
    }
}
