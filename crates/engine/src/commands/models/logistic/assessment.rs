//! The charts and checks of a binary model.

use residua_chart::{Chart, Ink, Layer};
use residua_core::binary::Ranking;
use residua_report::{Check, p_statement, significant};

use super::{Logistic, tables};
use crate::fitted::checks::{ALARM, check, judge};

/// A chart of one share against another, with the diagonal.
fn unit_square(title: String, x: &str, y: &str) -> Chart {
    Chart::new(title, x, y).with(Layer::line([(0.0, 0.0), (1.0, 1.0)]).ink(Ink::Reference).dashed())
}

pub fn roc_chart(ranking: &Ranking) -> Chart {
    let title = format!("ROC curve, area {:.3}", ranking.area_under_roc());
    unit_square(title, "1 − specificity", "Sensitivity")
        .describe("Each point is one cut-off. Guessing follows the diagonal; a good model bows to the top left.")
        .with(Layer::line(ranking.roc()))
}

pub fn calibration_chart(ranking: &Ranking) -> Chart {
    let groups = ranking.deciles().into_iter();
    unit_square(
        "Observed against fitted probabilities".into(),
        "Mean fitted probability",
        "Share of events",
    )
    .describe("Cases are grouped by fitted probability. Sound probabilities lie near the diagonal.")
    .with(Layer::points(groups.map(|group| (group.probability(), group.events / group.count))))
}

pub fn checks(logistic: &Logistic) -> Vec<Check> {
    let size = (logistic.fit.linear.df_model() > 0.0).then(|| sample_size(logistic));
    size.into_iter().chain([calibration(logistic.ranking()), influence(logistic)]).collect()
}

fn sample_size(logistic: &Logistic) -> Check {
    let rule = "A concern if the rarer outcome has fewer than 10 cases for each coefficient but the constant.";
    let events = logistic.events();
    let each =
        events.min(logistic.frame().weights.observations - events) / logistic.fit.linear.df_model();
    let caution = if each < 10.0 { ", so the estimates may be exaggerated" } else { "" };
    let finding = format!(
        "The rarer outcome has {} cases for each coefficient{caution}.",
        significant(each, 3)
    );
    judge(check("Enough events", rule, None), each < 10.0, finding, Vec::new())
}

fn calibration(ranking: &Ranking) -> Check {
    let rule = "A concern if the Hosmer-Lemeshow test gives p < 0.005 and some group's share of events is over 0.02 from its fitted probability.";
    let check = check("Calibration", rule, Some(("calibration", "calibration")));
    let Some((test, df)) = ranking.hosmer_lemeshow() else { return check };
    let is_off = ranking.deciles().iter().any(|g| (g.events - g.expected).abs() > 0.02 * g.count);
    let is_concern = test.p < ALARM && is_off;
    let finding = match is_concern {
        true => {
            "The shares of events depart from the fitted probabilities; a curve or an interaction may be missing"
        }
        false => "There is no clear gap between the fitted probabilities and the shares of events",
    };
    let evidence = format!("Hosmer-Lemeshow χ² = {} on {df} df", significant(test.statistic, 3));
    judge(
        check,
        is_concern,
        format!("{finding} ({evidence}, {}).", p_statement(test.p)),
        Vec::new(),
    )
}

fn influence(logistic: &Logistic) -> Check {
    let check =
        check("Influential cases", "A concern if a case's Cook's distance is above 1.", None);
    let distances = tables::diagnostics(logistic).into_iter().map(|case| case.cook).enumerate();
    let largest = distances.filter(|(_, cook)| cook.is_finite()).max_by(|a, b| a.1.total_cmp(&b.1));
    let Some((index, cook)) = largest else { return check };
    let (case, shown) = (logistic.frame().sample.case(index) + 1, significant(cook, 3));
    let finding = match cook > 1.0 {
        true => format!(
            "Case {case} moves the estimates a long way by itself (Cook's distance {shown})."
        ),
        false => format!("No single case steers the fit (the largest Cook's distance is {shown})."),
    };
    judge(check, cook > 1.0, finding, Vec::new())
}
