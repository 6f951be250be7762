//! The list of commands. A new one is a module with `SPEC` and `run`, and a line here.

use crate::language::Spec;
use crate::{Context, Output, Result, commands};

/// Makes the list of declarations and the dispatch to their code from one list of modules.
macro_rules! catalogue {
    ($($($path:ident)::+,)*) => {
        pub static SPECS: &[&Spec] = &[$(&commands::$($path)::+::SPEC),*];

        pub fn run(context: &Context<'_>) -> Result<Output> {
            crate::selection::matrix_input::require_cases(context)?;
            let keyword = context.command.spec().keyword;
            $(if keyword == commands::$($path)::+::SPEC.keyword {
                return commands::$($path)::+::run(context);
            })*
            Err(crate::Error::unknown("command", keyword, []))
        }
    };
}

catalogue! {
    // Regression
    regress,
    model,
    stepwise,
    subsets,
    compare,

    // Curves and other models
    curves::library,
    curves::nonlinear,
    curves::deming,
    models::logistic,
    models::boxcox,
    models::ridge,
    models::pca,
    models::twostage,

    // Summaries
    summaries::describe,
    summaries::tally,
    summaries::correlate,
    summaries::crosstab,
    summaries::alpha,
    summaries::columns,
    summaries::list,
    summaries::plot,
    summaries::print,
    summaries::distribution,

    // Changes to the data
    compute,
    filter,
    data::recode,
    data::missing,
    data::categorical,
    data::numeric,
    data::order,
    data::rename,
    data::label,
    data::value_labels,
    data::row_mean,
    data::indicator,
    data::sort,
    data::drop,
    data::select,
    data::weight,
    data::constant,
    data::title,
    matrix,

    // After a fit
    predict,
    validate,
    curves::calibrate,
    curves::derive,
    teaching::bootstrap,
    teaching::shuffle,
    score,

    // Teaching
    teaching::simulate,
    teaching::generate,
}

/// The command with this keyword or alias, in any case.
pub fn find(word: &str) -> Option<&'static Spec> {
    let is_spelt = |spec: &&Spec| {
        spec.aliases.iter().chain([&spec.keyword]).any(|name| name.eq_ignore_ascii_case(word))
    };
    SPECS.iter().copied().find(is_spelt)
}
