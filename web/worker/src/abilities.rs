//! What each of the two workers can do. The linker keeps only what a worker's entry here leads to,
//! so anything added to [`STARTER`] is downloaded before the first fit.

use std::any::type_name;
use std::cell::Cell;

use residua_engine::commands::{predict, regress};
use residua_engine::saved::{self, Saved};
use residua_engine::{Context, Error, Output, Runner, catalogue};

use crate::{Failure, Query, Session, decode, encode};
use crate::{cells, changes, explore, exports, file, reports, revisions, summary, syntax};

type Reply = Result<Vec<u8>, Failure>;

pub struct Abilities {
    /// Answers the query of this name, if it is among those that this worker knows.
    pub(crate) dispatch: fn(&str, &[u8], &mut Session) -> Option<Reply>,
    pub(crate) runner: Runner,
    pub(crate) read_project: fn(&[u8]) -> Result<Saved, Failure>,
    /// A larger file is left to the full worker.
    pub(crate) largest_file_bytes: f64,
}

/// Part of the page's module: a simple regression of a small text file, with its prediction box
/// and its autosave.
pub const STARTER: Abilities = Abilities {
    dispatch: first_queries,
    runner: first_commands,
    read_project: |_| Err(Failure::NeedsFullWorker),
    largest_file_bytes: 5e5,
};

pub const FULL: Abilities = Abilities {
    dispatch: |name, query, session| {
        first_queries(name, query, session).or_else(|| other_queries(name, query, session))
    },
    runner: catalogue::run,
    read_project: |bytes| Ok(saved::read(bytes)?),
    largest_file_bytes: f64::INFINITY,
};

macro_rules! queries {
    ($function:ident: $($query:ty,)*) => {
        fn $function(name: &str, query: &[u8], session: &mut Session) -> Option<Reply> {
            $(if name == type_name::<$query>() {
                return Some(answer::<$query>(query, session));
            })*
            None
        }
    };
}

queries! {
    first_queries:
    changes::Begin,
    explore::Offers,
    file::Snapshot,
    reports::Preview,
    reports::Render,
    summary::Describe,
}

queries! {
    other_queries:
    cells::Cells,
    cells::CopyCells,
    cells::FindCase,
    changes::MakeEdit,
    changes::Perform,
    changes::PutStep,
    changes::ReplaceScript,
    changes::RunScript,
    changes::Suggest,
    explore::Keep,
    explore::SubjectOf,
    exports::ClipTable,
    exports::Failing,
    exports::Pictures,
    exports::SheetFormula,
    exports::ShowInR,
    exports::WriteData,
    exports::WriteDataForR,
    exports::WriteReport,
    file::DecodeText,
    reports::CaseName,
    reports::Explain,
    reports::Rows,
    reports::Slides,
    revisions::Revision,
    summary::Values,
    syntax::Recognise,
    syntax::RunSyntax,
    syntax::Syntax,
}

thread_local! {
    /// Set when the starter meets another command. Its error alone would not do, as an answer may
    /// quote an error or pass over it.
    static IS_OUT_OF_DEPTH: Cell<bool> = const { Cell::new(false) };
}

fn answer<Q: Query>(query: &[u8], session: &mut Session) -> Reply {
    let answer = decode::<Q>(query)?.answer(session);
    if IS_OUT_OF_DEPTH.get() { Err(Failure::NeedsFullWorker) } else { Ok(encode(&answer?)) }
}

fn first_commands(context: &Context<'_>) -> residua_engine::Result<Output> {
    let keyword = context.command.spec().keyword;
    if keyword == regress::SPEC.keyword {
        return regress::run(context);
    } else if keyword == predict::SPEC.keyword {
        return predict::run(context);
    }
    IS_OUT_OF_DEPTH.set(true);
    Err(Error::new(Failure::NeedsFullWorker.to_string()))
}
