//! `DISTRIBUTION`: tail areas and critical values, with the area shaded.

use residua_chart::{Axis, Chart, Ink, Layer};
use residua_core::distributions as law;
use residua_report::{Format, Heading, Note, Table, Visibility, significant};

use crate::language::{Bounds, Choice, Command, Field, Group, Kind, Menu, Role, Spec};
use crate::{Context, Error, Output, Result};

const DEGREES: Kind = Kind::Number(Bounds::from_to(0.1, 1e9));
const FAMILIES: &[Choice] = &[
    Choice::new("NORMAL", "normal").or(&["Z"]),
    Choice::new("T", "Student's t"),
    Choice::new("F", "F"),
    Choice::new("CHISQUARE", "chi-square").or(&["CHISQ", "CHI2"]),
];
const TAILS: &[Choice] = &[
    Choice::new("UPPER", "upper").or(&["RIGHT"]),
    Choice::new("LOWER", "lower").or(&["LEFT"]),
    Choice::new("BOTH", "both").or(&["TWO", "2"]),
    Choice::new("MIDDLE", "middle"),
];

pub const FAMILY: Field =
    Field::slot("family", "Distribution", Kind::Choice(FAMILIES)).default("NORMAL");
pub const VALUE: Field = Field::option("X", "Value", Kind::Number(Bounds::ANY))
    .help("Give a value to find the area beyond it.");
pub const AREA: Field = Field::option("P", "Area", Kind::Number(Bounds::between(0.0, 1.0)))
    .default("0.05")
    .help("Without a value, the critical value for this area is found.");
pub const TAIL: Field = Field::option("TAIL", "Shaded part", Kind::Choice(TAILS))
    .default("UPPER")
    .help("Both tails have equal areas; the middle is what lies between them.");
pub const DF: Field = Field::option("DF", "Degrees of freedom", DEGREES)
    .help("For t and chi-square, and F's numerator.");
pub const DF2: Field =
    Field::option("DF2", "Denominator's degrees of freedom", DEGREES).help("For F.");
pub const MEAN: Field =
    Field::option("MEAN", "Mean", Kind::Number(Bounds::ANY)).default("0").help("For the normal.");
pub const SD: Field = Field::option("SD", "Standard deviation", Kind::Number(Bounds::POSITIVE))
    .default("1")
    .help("For the normal.");

pub static SPEC: Spec = Spec {
    keyword: "DISTRIBUTION",
    aliases: &[],
    title: "Distribution calculator",
    summary: "Finds tail areas and critical values of the normal, t, F and chi-square distributions.",
    example: "DISTRIBUTION T DF=10 P=0.05 TAIL=BOTH",
    role: Role::Summary,
    menu: Menu::Teaching,
    slots: &[FAMILY],
    options: &[Group {
        title: "Options",
        open: true,
        fields: &[VALUE, AREA, TAIL, DF, DF2, MEAN, SD],
    }],
};

#[derive(Clone, Copy)]
enum Distribution {
    Normal { mean: f64, sd: f64 },
    T(f64),
    F(f64, f64),
    ChiSquare(f64),
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Lower,
    Upper,
}

impl Distribution {
    fn of(command: &Command) -> Result<Self> {
        let degrees = |field: &Field| {
            command.optional_number(field).ok_or_else(|| {
                Error::new(format!("This distribution needs {} ({}).", field.key, field.label))
            })
        };
        Ok(match command.choice(&FAMILY) {
            "T" => Self::T(degrees(&DF)?),
            "F" => Self::F(degrees(&DF)?, degrees(&DF2)?),
            "CHISQUARE" => Self::ChiSquare(degrees(&DF)?),
            _ => Self::Normal { mean: command.number(&MEAN), sd: command.number(&SD) },
        })
    }

    /// Its symbol and its description.
    fn names(self) -> (&'static str, String) {
        match self {
            Self::Normal { mean: 0.0, sd: 1.0 } => ("z", "Standard normal".into()),
            Self::Normal { mean, sd } => ("x", format!("Normal with mean {mean} and SD {sd}")),
            Self::T(df) => ("t", format!("Student's t with {df} df")),
            Self::F(df1, df2) => ("F", format!("F with {df1} and {df2} df")),
            Self::ChiSquare(df) => ("χ²", format!("Chi-square with {df} df")),
        }
    }

    fn is_symmetric(self) -> bool {
        matches!(self, Self::Normal { .. } | Self::T(_))
    }

    fn density(self, x: f64) -> f64 {
        match self {
            Self::Normal { mean, sd } => law::normal_density((x - mean) / sd) / sd,
            Self::T(df) => law::t_density(x, df),
            Self::F(df1, df2) => law::f_density(x, df1, df2),
            Self::ChiSquare(df) => law::chi_square_density(x, df),
        }
    }

    /// The area on one side of `x`. Neither is found as 1 less the other, which would lose far tails.
    fn area(self, side: Side, x: f64) -> f64 {
        let sign = if side == Side::Upper { 1.0 } else { -1.0 };
        match (self, side) {
            (Self::Normal { mean, sd }, _) => law::normal_upper(sign * (x - mean) / sd),
            (Self::T(df), _) => law::t_upper(sign * x, df),
            _ if x <= 0.0 => f64::from(side == Side::Upper),
            (Self::F(df1, df2), Side::Upper) => law::f_upper(x, df1, df2),
            (Self::F(df1, df2), Side::Lower) => law::f_upper(1.0 / x, df2, df1),
            (Self::ChiSquare(df), Side::Upper) => law::chi_square_upper(x, df),
            (Self::ChiSquare(df), Side::Lower) => law::chi_square_lower(x, df),
        }
    }

    /// The value that has `area` on one side of it.
    fn critical(self, side: Side, area: f64) -> f64 {
        let sign = if side == Side::Lower { 1.0 } else { -1.0 };
        match (self, side) {
            (Self::Normal { mean, sd }, _) => mean + sign * sd * law::normal_quantile(area),
            (Self::T(df), _) => sign * law::t_quantile(area, df),
            (Self::F(df1, df2), Side::Lower) => law::f_quantile(area, df1, df2),
            (Self::F(df1, df2), Side::Upper) => 1.0 / law::f_quantile(area, df2, df1),
            (Self::ChiSquare(df), Side::Lower) => law::chi_square_quantile(area, df),
            (Self::ChiSquare(df), Side::Upper) => law::chi_square_upper_quantile(area, df),
        }
    }
}

/// The shaded part: where the lower tail ends, where the upper begins, and the area.
#[derive(Clone, Copy)]
struct Region {
    lower: Option<f64>,
    upper: Option<f64>,
    /// Whether it lies between the tails instead of in them.
    is_middle: bool,
    area: f64,
}

impl Region {
    fn of(command: &Command, curve: Distribution) -> Self {
        let (tail, value, given) =
            (command.choice(&TAIL), command.optional_number(&VALUE), command.number(&AREA));
        let is_middle = tail == "MIDDLE";
        let side = match (tail, value) {
            ("LOWER", _) => Side::Lower,
            ("BOTH" | "MIDDLE", Some(x)) if curve.area(Side::Lower, x) < 0.5 => Side::Lower,
            _ => Side::Upper,
        };
        let tails = if is_middle || tail == "BOTH" { 2.0 } else { 1.0 };
        let each = value
            .map_or(if is_middle { 1.0 - given } else { given } / tails, |x| curve.area(side, x));
        let edge = |wanted: Side| match value {
            Some(x) if wanted == side => Some(x),
            _ if wanted != side && tails == 1.0 => None,
            Some(x) if curve.is_symmetric() => Some(2.0 * curve.critical(side, 0.5) - x),
            _ => Some(curve.critical(wanted, each)),
        };
        let area = value.map_or(given, |_| if is_middle { 1.0 - 2.0 * each } else { tails * each });
        Self { lower: edge(Side::Lower), upper: edge(Side::Upper), is_middle, area }
    }

    fn statement(self, symbol: &str) -> String {
        let [lower, upper] = [self.lower, self.upper].map(|edge| edge.map(|x| significant(x, 6)));
        let event = match (lower, upper) {
            (Some(lower), Some(upper)) if self.is_middle => format!("{lower} < {symbol} < {upper}"),
            (Some(lower), Some(upper)) => format!("{symbol} ≤ {lower} or {symbol} ≥ {upper}"),
            (Some(lower), None) => format!("{symbol} ≤ {lower}"),
            (None, upper) => format!("{symbol} ≥ {}", upper.unwrap_or_default()),
        };
        format!("P({event}) = {}", significant(self.area, 5))
    }
}

pub fn run(context: &Context<'_>) -> Result<Output> {
    let command = context.command;
    let curve = Distribution::of(command)?;
    let region = Region::of(command, curve);
    if [region.lower, region.upper].iter().flatten().any(|edge| !edge.is_finite()) {
        return Err(Error::new("That tail is too far out for its edge to be a number."));
    }
    let (symbol, title) = curve.names();
    let mut output = Output::new(title);
    output.report.summary.push(region.statement(symbol));
    if command.has(&VALUE) && command.has(&AREA) {
        output.note(Note::information("P is ignored, since X is given."));
    }
    let entries = [
        ("area", "Area", Some(region.area)),
        ("lower", "Lower critical value", region.lower),
        ("upper", "Upper critical value", region.upper),
    ];
    let entries = entries
        .map(|(key, label, value)| (Heading::new(key, label, Format::Significant), value.into()));
    entries.iter().for_each(|(heading, cell): &(Heading, residua_report::Cell)| {
        output.headline_as(heading.clone(), cell.clone())
    });
    output
        .section("chart", "Chart", Visibility::Open)
        .chart("distribution", move |_| Ok(chart(curve, region)));
    output.section("values", "Values", Visibility::Folded).ready(Table::record(
        "distribution",
        "Area and critical values",
        "region",
        entries.into(),
    ));
    Ok(output)
}

fn chart(curve: Distribution, region: Region) -> Chart {
    // Wide enough for the bulk and for the edges, unless those are so far out that the bulk would vanish.
    let [near, far] =
        [0.1, 0.0005].map(|area| [Side::Lower, Side::Upper].map(|side| curve.critical(side, area)));
    let bulk = near[1] - near[0];
    let (mut from, mut to) = (far[0].max(near[0] - 1.5 * bulk), far[1].min(near[1] + 1.5 * bulk));
    for edge in [region.lower, region.upper]
        .into_iter()
        .flatten()
        .filter(|edge| (near[0] - 6.0 * bulk..near[1] + 6.0 * bulk).contains(edge))
    {
        (from, to) = (from.min(edge - 0.2 * bulk), to.max(edge + 0.2 * bulk));
    }
    if !curve.is_symmetric() {
        // With fewer than 2 df the density is infinite at 0.
        from = from.max(0.005 * to);
    }
    let spans = match (region.lower, region.upper) {
        (Some(lower), Some(upper)) if region.is_middle => vec![(lower, upper)],
        (lower, upper) => {
            lower.map(|edge| (from, edge)).into_iter().chain(upper.map(|edge| (edge, to))).collect()
        }
    };
    let (symbol, title) = curve.names();
    let label = format!("Area {}", significant(region.area, 4));
    let visible = spans
        .into_iter()
        .map(|(start, end)| (start.max(from), end.min(to)))
        .filter(|(start, end)| start < end);
    let edges =
        [region.lower, region.upper].into_iter().flatten().filter(|edge| (from..to).contains(edge));
    Chart::new(title, symbol, Axis { min: Some(0.0), ..Axis::number("Density") })
        .describe(format!("The density curve, shaded to show that {}.", region.statement(symbol)))
        .with_all(visible.map(|(start, end)| {
            Layer::area(start, end, |x| curve.density(x)).ink(Ink::Fit).label(&label)
        }))
        .with(Layer::curve(from, to, |x| curve.density(x)).ink(Ink::Data))
        .with_all(edges.map(|edge| Layer::vline(edge).dashed()))
}
