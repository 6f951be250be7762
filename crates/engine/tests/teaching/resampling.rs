use residua_core::least_squares::{Design, powers};
use residua_core::random::Random;
use residua_core::resample::{Basis, Draws, Gathered, Plan, Units, same_coefficients};

use super::*;

const SMALL: &str = "x,z,y\n1,3,2\n2,1,5\n3,4,3\n4,1,4\n5,5,8\n6,9,6\n7,2,7.5\n";

#[test]
fn the_fast_bootstrap_equals_refitting_each_resample() {
    let mut random = Random::new(3);
    let years: Vec<f64> = (1990..2020).map(f64::from).collect();
    let rare: Vec<f64> = (0..30).map(|row| f64::from(row < 2)).collect();
    let far: Vec<f64> = (0..30).map(|row| if row == 9 { 1e7 } else { random.normal() }).collect();
    let y: Vec<f64> = (0..30).map(|_| 1e150 * random.normal()).collect();
    let weights: Vec<f64> = (0..30).map(|_| 1e-8 * random.uniform()).collect();
    let cubic = powers(&years, 3);
    let mut design = Design::new(&cubic, &y).weighted(Some(&weights));
    design.columns.extend([&rare, &rare, &far].map(residua_core::least_squares::Column::from));
    let (fit, plan) = (design.fit().unwrap(), Plan { repeats: 200, seed: 5, progress: &|_| {} });

    let fast = Basis::new(&design, &fit).resample_cases(&Units::Rows(30), plan);
    let plain = Draws::bootstrap(&Units::Rows(30), plan, |rows| {
        same_coefficients(
            fit.coefficients(),
            Gathered::new(&design, rows).design().fit().ok()?.coefficients(),
        )
    });
    assert_eq!((fast.0.len(), fast.count()), (6, plain.count()));
    assert!(fast.count() < 190, "some resamples miss the rare level");
    for (fast, plain) in fast.0.iter().flatten().zip(plain.0.iter().flatten()) {
        assert_near(fast / plain, 1.0, 1e-6);
    }
}

#[test]
fn the_bootstrap_agrees_with_r() {
    let result = report(CARS, "REGRESS dist speed\nBOOTSTRAP N=40000");
    assert_near(cell(&result, "bootstrap", "speed", "se"), expected("boot_se"), 0.006);
    assert_near(cell(&result, "bootstrap", "speed", "lower"), expected("boot_lower"), 0.025);
    assert_near(cell(&result, "bootstrap", "speed", "upper"), expected("boot_upper"), 0.025);
    assert_eq!(cell(&result, "bootstrap", "speed", "p"), 2.0 / 40001.0);
}

#[test]
fn resampled_residuals_give_the_classical_errors() {
    let result =
        report(HILLS, "MODEL minutes ~ miles + climb_ft WT=miles\nBOOTSTRAP METHOD=RESIDUALS");
    let [own, classical] = ["se", "model_se"].map(|key| cell(&result, "bootstrap", "miles", key));
    assert_near(own / classical, 1.0, 0.04);
}

#[test]
fn shuffles_agree_with_the_exact_tests() {
    let simple = report(SMALL, "REGRESS y x\nSHUFFLE N=40000");
    assert_near(cell(&simple, "shuffle", "x", "p"), expected("shuffle_simple"), 0.005);
    let multiple = report(SMALL, "MODEL y ~ x + z\nSHUFFLE N=40000");
    assert_near(cell(&multiple, "shuffle", "model", "p"), expected("shuffle_model"), 0.007);
    assert_near(cell(&multiple, "shuffle", "x", "p"), expected("shuffle_x"), 0.006);
}

#[test]
fn frequencies_and_transformations_are_honoured() {
    let counted = "x,y,f\n1,2,3\n2,5,1\n3,3,2\n4,9,4\n";
    let repeated = "x,y\n1,2\n1,2\n1,2\n2,5\n3,3\n3,3\n4,9\n4,9\n4,9\n4,9\n";
    for (command, key, column) in [("BOOTSTRAP", "bootstrap", "se"), ("SHUFFLE", "shuffle", "p")] {
        let value = |csv, model: &str| {
            cell(&report(csv, &format!("{model}\n{command} N=500")), key, "x", column)
        };
        let plain = value(repeated, "MODEL log(y) ~ x");
        assert_near(value(counted, "REGRESS y x TY=log FQ=f"), plain, 1e-12);
    }
}

#[test]
fn the_seed_decides_the_result() {
    let lower = |seed| {
        let script = format!("REGRESS dist speed TY=I\nBOOTSTRAP N=100 SEED={seed}");
        cell(&report(CARS, &script), "bootstrap", "speed", "lower")
    };
    assert_eq!(lower(4), lower(4));
    assert_ne!(lower(4), lower(5));
    // The browser tests expect this same number, so that saved work keeps its results everywhere.
    let usual = report(CARS, "REGRESS dist speed\nBOOTSTRAP");
    assert_eq!(cell(&usual, "bootstrap", "speed", "se"), 0.40771181661193096);
}

#[test]
fn clusters_are_drawn_whole() {
    let copies: String = CARS
        .lines()
        .skip(1)
        .enumerate()
        .map(|(id, line)| format!("{line},{id}\n").repeat(4))
        .collect();
    let clustered = report(
        &format!("speed,dist,id\n{copies}"),
        "REGRESS dist speed CLUSTER=id\nBOOTSTRAP N=500",
    );
    let single = report(CARS, "REGRESS dist speed\nBOOTSTRAP N=500");
    assert_near(
        cell(&clustered, "bootstrap", "speed", "se"),
        cell(&single, "bootstrap", "speed", "se"),
        1e-10,
    );
}

#[test]
fn what_is_unsound_is_refused_or_said() {
    for (script, cause) in [
        ("BOOTSTRAP", "needs a model"),
        ("REGRESS dist speed CZ=Y\nSHUFFLE", "constant"),
        ("REGRESS dist speed TY=I\nSHUFFLE", "robust"),
        ("REGRESS dist speed CLUSTER=speed\nSHUFFLE", "clusters"),
        ("COMPUTE f = speed/7\nREGRESS dist speed FQ=f\nBOOTSTRAP", "whole"),
        ("COMPUTE f = 90000\nREGRESS dist speed FQ=f\nBOOTSTRAP", "too long"),
        ("CATEGORICAL speed\nMODEL dist ~ speed\nBOOTSTRAP N=200", "METHOD=RESIDUALS"),
    ] {
        let message = refusal(CARS, script);
        assert!(message.contains(cause), "{script}: {message}");
    }
    let searched = report(CARS, "REGRESS dist speed TY=L\nSHUFFLE N=100");
    assert!(searched.notes[0].text.contains("chose the transformations"));
}

#[test]
fn other_models_are_refitted_as_they_were_fitted() {
    let se = |model: &str, row| {
        cell(&report(CARS, &format!("{model}\nBOOTSTRAP N=300")), "bootstrap", row, "se")
    };
    assert_near(
        se("NONLINEAR dist = a + b * speed^c FIX c=1", "b"),
        se("REGRESS dist speed", "speed"),
        1e-8,
    );
    // With one indicator, a logistic slope is a log odds ratio, whose error is √(Σ 1/count).
    let counts = "x,y,f\n0,0,120\n0,1,80\n1,0,60\n1,1,140\n";
    let logistic = report(counts, "LOGISTIC y ~ x FQ=f\nBOOTSTRAP N=1000");
    let exact = [120.0, 80.0, 60.0, 140.0_f64].iter().map(|count| 1.0 / count).sum::<f64>().sqrt();
    assert_near(cell(&logistic, "bootstrap", "x", "se") / exact, 1.0, 0.07);
    assert!(refusal(CARS, "DEMING dist WITH speed\nBOOTSTRAP").contains("cannot refit"));
}
