//! Residua's results and the formats that they are written in.
//!
//! Every analysis produces a [`Report`], and the page, the terminal and each export render that
//! one type.

mod action;
mod expr;
mod notation;
mod number;
pub mod output;
mod report;
mod table;

pub use action::{Action, Effect};
pub use expr::{Equation, Expr, Operator, quote_text};
pub use number::{Format, p_statement, plus_or_minus, significant};
pub use report::{
    Block, Card, Check, Figure, Note, PredictorInput, Report, Section, Severity, Statistic,
    Verdict, Visibility,
};
pub use residua_data::number::format as exact;
pub use residua_data::quote_name;
pub use table::{Cell, Heading, Heat, Layout, Mark, Matrix, Row, RowSource, Table};
