//! The options of linear models.

use crate::fields::*;
use crate::language::{Accepts, Bounds, Choice, Field, Group, Kind};

pub const ROBUST: Field = Field::switch("ROBUST", "Robust fit")
    .help("Gives less weight to cases far from the fit, by Tukey's bisquare.");
pub const ERRORS: Field = Field::option(
    "SE",
    "Standard errors",
    Kind::Choice(&[
        Choice::new("CLASSICAL", "classical"),
        Choice::new("HC3", "allow for unequal variance"),
    ]),
)
.default("CLASSICAL")
.help("HC3 errors stay valid when the scatter varies from case to case.");
pub const CLUSTER: Field =
    Field::option("CLUSTER", "Cluster errors by", Kind::Column(Accepts::Any))
        .help("For cases that come in related groups, such as pupils in schools.");

pub const COMPLETE_IN: Field =
    Field::option("COMPLETE", "Also need a value in", Kind::Columns(Accepts::Any)).help(
        "Leaves out the rows that lack any of these, so that several models share their cases.",
    );
pub const MOST_MISSING: Field = Field::option(
    "MDHANDLING",
    "Most rows that may lack one",
    Kind::Number(Bounds::whole(0, u32::MAX)),
)
.help("Refuses the model if COMPLETE would leave out more rows than this.");

pub const MATRIX_CASES: Field =
    Field::option("N", "Cases behind a matrix", Kind::Number(Bounds::whole(3, u32::MAX)))
        .help("For a correlation matrix: takes the place of its N row.");

pub const OUTLIER_ACTION: Field = Field::option(
    "OA",
    "Outliers",
    Kind::Choice(&[
        Choice::new("N", "flag only").or(&["NONE", "FLAG"]),
        Choice::new("D", "delete"),
        Choice::new("A", "adjust"),
    ]),
)
.default("N")
.help("Delete outliers, or move their y to the cut-off, and fit once more.");
pub const OUTLIER_CUTOFF: Field =
    Field::option("OD", "Outlier cut-off", Kind::Number(Bounds::POSITIVE))
        .default("3")
        .help("A case is an outlier if its standardised residual is larger than this.");

pub const INFLUENCE: Field = Field::switch("INFLUENCE", "All influence measures")
    .help("Shows every per-case measure in the case table. JSON and CSV always have them.");
pub const SAVED_MEASURES: Field = Field::option(
    "KEEP",
    "Also save",
    Kind::Choices(&[
        Choice::new("STD_PREDICTED", "standardised prediction"),
        Choice::new("SE_PREDICTED", "standard error of prediction"),
        Choice::new("ADJUSTED_PREDICTED", "prediction from the other cases"),
        Choice::new("DELETED_RESIDUAL", "deleted residual"),
        Choice::new("STD_RESIDUAL", "standardised residual"),
        Choice::new("STUDENTIZED", "studentized residual"),
        Choice::new("DELETED", "studentized deleted residual"),
        Choice::new("LEVERAGE", "leverage"),
        Choice::new("CENTRED_LEVERAGE", "centred leverage"),
        Choice::new("COOK", "Cook's distance"),
        Choice::new("MAHALANOBIS", "Mahalanobis distance"),
        Choice::new("DFFIT", "DFFIT"),
        Choice::new("DFFITS", "DFFITS"),
        Choice::new("COVRATIO", "covariance ratio"),
        Choice::new("DFBETA", "DFBETA"),
        Choice::new("DFBETAS", "DFBETAS"),
    ]),
)
.help("Measures that SR=Y saves besides predictions, residuals and intervals.");

pub const DESCRIPTIVES: Field = Field::switch("DS", "Descriptive statistics");
pub const STATISTICS: Field = Field::switch("RS", "Fit and ANOVA").default("Y");
pub const COEFFICIENTS: Field = Field::switch("RC", "Coefficients").default("Y");
pub const CORRELATIONS: Field = Field::switch("SC", "Correlations");
pub const PARTIALS: Field = Field::switch("PC", "Partial correlations")
    .help("Each pair's correlation with all the model's other variables held constant.");
pub const CONTROLS: Field =
    Field::option("GIVEN", "Partial correlations given", Kind::Columns(Accepts::Numeric))
        .help("Holds only these predictors constant.");
pub const INVERSE: Field = Field::switch("IC", "Inverted correlations")
    .help("With the condition indices and the covariances of the coefficients.");
pub const CROSS_PRODUCTS: Field = Field::switch("XP", "Sums of squares and cross-products");

pub const RULES: Field = Field::option("RULES", "Judge the checks by", Kind::Choice(&[
    Choice::new("EVIDENCE", "strong evidence"),
    Choice::new("COURSE", "the cut-offs below"),
]))
.default("EVIDENCE")
.help("Textbook cut-offs flag some cases in most sound data, so by default they are listed but do not decide.");
pub const COOK: Field = Field::option(
    "COOK",
    "Cook's distance above",
    Kind::Choice(&[
        Choice::new("1", "1"),
        Choice::new("4/N", "4/n"),
        Choice::new("4/DF", "4/(n − k − 1)"),
    ]),
)
.default("4/N");
pub const LEVERAGE: Field = Field::option(
    "LEVERAGE",
    "Leverage above",
    Kind::Choice(&[
        Choice::new("0.2", "0.2, centred"),
        Choice::new("0.5", "0.5, centred"),
        Choice::new("2P/N", "2p/n"),
        Choice::new("3P/N", "3p/n"),
    ]),
)
.default("0.2");
pub const MAHALANOBIS: Field =
    Field::option("MAHALANOBIS", "Mahalanobis p below", Kind::Number(Bounds::between(0.0, 1.0)))
        .default("0.001")
        .help("The tail area of χ² with as many degrees of freedom as predictors.");
const SHIFT_LIMITS: Kind = Kind::Choice(&[
    Choice::new("SCALED", "scaled to n"),
    Choice::new("1", "1"),
    Choice::new("2", "2"),
]);
pub const DFBETAS: Field = Field::option("DFBETAS", "DFBETAS beyond", SHIFT_LIMITS)
    .default("SCALED")
    .help("Scaled to n is 2/√n.");
pub const DFFITS: Field = Field::option("DFFITS", "DFFITS beyond", SHIFT_LIMITS)
    .default("SCALED")
    .help("Scaled to n is 2·√(p/n).");
pub const VIF: Field =
    Field::option("VIF", "VIF above", Kind::Number(Bounds::between(1.0, f64::INFINITY)))
        .default("4");
pub const TOLERANCE: Field =
    Field::option("TOLERANCE", "Tolerance below", Kind::Number(Bounds::between(0.0, 1.0)))
        .default("0.2");
pub const DURBIN_WATSON: Field =
    Field::option("DW", "Durbin-Watson this far from 2", Kind::Number(Bounds::between(0.0, 2.0)))
        .default("0.5");
pub const CASES_NEEDED: Field = Field::option(
    "CASES",
    "Cases needed",
    Kind::Choice(&[
        Choice::new("10K", "10 for each predictor"),
        Choice::new("20K", "20 for each predictor"),
        Choice::new("104+K", "104 plus the predictors"),
    ]),
)
.default("20K");

pub const FITTING: Group =
    Group { title: "Fitting", open: false, fields: &[ROBUST, ZERO_CONSTANT, ERRORS, CLUSTER] };
pub const INTERVAL_GROUP: Group =
    Group { title: "Intervals", open: false, fields: &[LEVEL, INTERVALS] };
pub const OUTLIERS: Group =
    Group { title: "Outliers", open: false, fields: &[OUTLIER_ACTION, OUTLIER_CUTOFF, CASE_LABEL] };
pub const WEIGHTS: Group = Group {
    title: "Weights and cases",
    open: false,
    fields: &[WEIGHT, UNSCALED_WEIGHTS, FREQUENCY, SIGMA, COMPLETE_IN, MOST_MISSING, MATRIX_CASES],
};
pub const TABLES: Group = Group {
    title: "Tables",
    open: false,
    fields: &[
        STATISTICS,
        COEFFICIENTS,
        DESCRIPTIVES,
        CORRELATIONS,
        PARTIALS,
        CONTROLS,
        INVERSE,
        CROSS_PRODUCTS,
        CASE_TABLE,
        INFLUENCE.default("Y"),
        AUTOCORRELATIONS,
        EXPANDING_LIMITS,
        super::plots::PLOTS,
    ],
};
pub const CUTOFFS: Group = Group {
    title: "Cut-offs for the checks",
    open: false,
    fields: &[
        RULES,
        COOK,
        LEVERAGE,
        MAHALANOBIS,
        DFBETAS,
        DFFITS,
        VIF,
        TOLERANCE,
        DURBIN_WATSON,
        CASES_NEEDED,
    ],
};
pub const SAVING: Group = Group {
    title: "Save and predict",
    open: false,
    fields: &[SAVE, SAVED_MEASURES, SAVE_AS, ASK_PREDICTION],
};
