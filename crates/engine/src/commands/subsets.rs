//! `SUBSETS`: the best models of each size.

use std::rc::Rc;

use residua_chart::{Axis, Chart, Ink, Layer};
use residua_report::{Mark, Note, Row, Table, Visibility, cells};

use super::stepwise::CANDIDATES;
use crate::fields::{FREQUENCY, RESPONSE, UNSCALED_WEIGHTS, WEIGHT, ZERO_CONSTANT};
use crate::language::{Group, Menu, Role, Spec};
use crate::linear::report;
use crate::selection::options::{BEST, CRITERION, FORCED, LARGEST};
use crate::selection::{Candidates, Criterion, Ranked, Ranking, optimism};
use crate::vocabulary::{heading, headings};
use crate::words::{count, list};
use crate::{Context, Model, Output, Result};

pub static SPEC: Spec = Spec {
    keyword: "SUBSETS",
    aliases: &[],
    title: "Best subsets",
    summary: "Finds the models of each size with the highest R², and compares them across sizes.",
    example: "SUBSETS dist ~ speed + speed^2 + sqrt(speed)",
    role: Role::Model,
    menu: Menu::Regression,
    slots: &[RESPONSE, CANDIDATES],
    options: &[
        Group {
            title: "Search",
            open: true,
            fields: &[CRITERION, BEST, LARGEST, FORCED, ZERO_CONSTANT],
        },
        Group { title: "Weights", open: false, fields: &[WEIGHT, UNSCALED_WEIGHTS, FREQUENCY] },
    ],
};

pub fn run(context: &Context<'_>) -> Result<Output> {
    let candidates = Candidates::new(context)?;
    let ranking = Ranking::new(&candidates)?;
    let all = candidates.fit_all(&**context.progress)?;
    let subsets = Rc::new(ranking.run(all, &**context.progress)?);
    let (criterion, chosen) = ranking.choose(&subsets);
    let terms = &subsets[chosen].terms;

    let mut output = report::head(&candidates.estimates(terms)?, candidates.response());
    output.model = candidates.model(context, terms)?.map(|model| model as Rc<dyn Model>);
    let offered = count(ranking.terms.len(), "term");
    output.report.title = format!("{} on subsets of {offered}", candidates.response().label());
    let merit = match (subsets[chosen].quality.unexplained == 0.0, criterion.prefers_low()) {
        (true, _) => "smallest subset that fits exactly".into(),
        (_, true) => format!("subset with the lowest {}", heading(criterion.key()).label),
        _ => format!(
            "subset with the highest {}",
            heading(criterion.key()).label.replace("Adjusted", "adjusted")
        ),
    };
    let names = list(&candidates.labels(terms), "and");
    output
        .report
        .summary
        .push(format!("The {merit} has {} of the {offered}: {names}.", terms.len()));
    output.report.notes.splice(0..0, candidates.notes());
    output.note(optimism(&candidates));
    if all.df_residual() < 1.0 || all.is_exact() {
        output.note(Note::information(
            "There is no Cp, because the model of all the terms leaves no residual.",
        ));
    } else if all.rank() < all.coefficients().len() {
        output.note(Note::information("Some candidates are constant or are combinations of others. Subsets in which a term adds nothing are not listed."));
    }

    let others = Criterion::ALL
        .into_iter()
        .filter(|other| *other != criterion && other.choose(&subsets).is_some());
    let criteria: Vec<Criterion> = [criterion].into_iter().chain(others).collect();
    let (views, shown) = (
        criteria.iter().map(|criterion| heading(criterion.key()).label).collect(),
        subsets.clone(),
    );
    output
        .section("subsets", "Best subsets", Visibility::Open)
        .charts("subsets", views, move |drawing| Ok(chart(&shown, criteria[drawing.view])))
        .ready(table(&candidates, &subsets, chosen));
    Ok(output)
}

fn table(candidates: &Candidates, subsets: &[Ranked], chosen: usize) -> Table {
    let mut columns = headings(&["terms", "r2", "adj_r2", "cp", "bic", "f"]);
    columns.push(heading("see").labelled("Std. error"));
    let row = |(index, subset): (usize, &Ranked)| {
        let Ranked { terms, rank, quality, see, cp, bic } = subset;
        let cells = cells![
            candidates.labels(terms),
            quality.r2(),
            quality.adjusted_r2(),
            *cp,
            *bic,
            Criterion::F.of(subset),
            *see
        ];
        Row::new(format!("{}.{rank}", terms.len()), cells)
            .marked_if(index == chosen, Mark::Best)
            .on_click(candidates.opening(terms))
    };
    let mut table = Table::new("subsets", "The best subsets of each size", "Size.rank", columns)
        .with_rows(subsets.iter().enumerate().map(row));
    table.footnotes.extend(candidates.opening_footnote().map(Into::into));
    table
}

fn chart(subsets: &[Ranked], criterion: Criterion) -> Chart {
    let name = heading(criterion.key()).label;
    let point = |subset: &Ranked| Some((subset.terms.len() as f64, criterion.of(subset)?));
    let of_rank = |first: bool| {
        subsets.iter().filter(move |subset| (subset.rank == 1) == first).filter_map(point)
    };
    let best = criterion.choose(subsets).and_then(|index| point(&subsets[index]));
    let direction = if criterion.prefers_low() { "Lower" } else { "Higher" };
    Chart::new(
        format!("{name} by size: {} is better", direction.to_lowercase()),
        Axis::integer("Terms"),
        name.as_str(),
    )
    .describe(format!("{name} of the best subsets of each size. {direction} is better."))
    .with_all(
        of_rank(false)
            .next()
            .map(|_| Layer::points(of_rank(false)).ink(Ink::Reference).label("Runners-up")),
    )
    .with_all(
        [Layer::line(of_rank(true)), Layer::points(of_rank(true))]
            .map(|layer| layer.ink(Ink::Data).label("Best of its size")),
    )
    .with_all(best.map(|(size, _)| Layer::vline(size).ink(Ink::Fit).dashed().label("Best size")))
}
