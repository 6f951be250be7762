//! The tables, charts and checks that any kind of fitted model can use.

pub mod case_columns;
pub mod checks;
mod coefficients;
mod curve;
mod residuals;
mod save;

use residua_chart::{Axis, Chart, Scatter};
use residua_data::{Column, Kind};

use crate::Sample;

pub use coefficients::{
    Coefficient, add_covariance, coefficient_table, covariance_table, interval_chart,
};
pub use curve::{Curve, MOST_ERROR_BARS, group_input, typical_value};
pub use residuals::Residuals;
pub use save::save_columns;

/// The axis for a column's values, or for the places of its levels.
pub fn axis(column: &Column) -> Axis {
    match column.kind {
        Kind::Date | Kind::DateTime => Axis::date(column.title()),
        Kind::Category | Kind::Text => {
            Axis::category(column.title(), column.levels.iter().map(|level| &level.label))
        }
        Kind::Number | Kind::Time => Axis::number(column.title()),
    }
}

/// Where a column's rows stand on its [`axis`].
pub fn places(column: &Column) -> std::rc::Rc<Vec<f64>> {
    if !column.is_categorical() {
        return column.values.clone();
    }
    let place = |index: u32| if index == residua_data::NO_LEVEL { f64::NAN } else { index.into() };
    column.level_indexes().into_iter().map(place).collect::<Vec<_>>().into()
}

/// A plain scatterplot of two columns that have been cut to the sample's rows.
pub fn scatterplot(y: &Column, x: &Column, sample: &Sample, selected: Option<usize>) -> Chart {
    let title = format!("{} against {}", y.title(), x.title());
    let points = Scatter::new(&x.values, &y.values).rows(|index| sample.case(index));
    Chart::new(&title, axis(x), axis(y))
        .describe(format!("A scatterplot of {title}."))
        .with(points.selected(selected))
}
