//! The command language: text to [`Command`] and back. Nothing here looks at data.

mod command;
mod complete;
mod expression;
mod script;
mod spec;
mod terms;
mod token;
mod value;

pub use command::Command;
pub use complete::{Candidate, Completion, complete};
pub use expression::{MAX_DEPTH, MAX_NESTING};
pub use script::{Statement, parse_script};
pub use spec::{Accepts, Bounds, Choice, Field, Group, Kind, Menu, Role, Spec};
pub use terms::{Block, MAX_DEGREE, Method, Term};
pub use token::{Token, Tokens};
pub use value::{NameRange, Value, quote_literal};
