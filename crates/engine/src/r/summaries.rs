//! Summaries in R.

use residua_data::Kind;

use super::Predict;
use super::syntax;
use super::writer::Writer;
use crate::Result;

/// `d[c(…)]` for the columns that a slot lists or, if it lists none, every column of numbers.
fn listed(r: &mut Writer, key: &str, complete: bool) -> Result<String> {
    let data = r.sample.data().clone();
    let mut columns = data.columns(r.command.names(&r.field(key)))?;
    if columns.is_empty() {
        columns.extend(data.table.columns().iter().filter(|column| column.kind == Kind::Number));
    }
    if complete {
        r.sample.require(columns.iter().copied());
    }
    let counts_levels = r.command.spec().keyword == "TALLY";
    let mut names = Vec::new();
    for column in columns {
        let name = match column.is_categorical() && !counts_levels {
            true => r.codes(&column.name),
            false => r.column(&column.name).map(|_| column.name.clone())?,
        };
        names.push(syntax::text(&name));
    }
    Ok(format!("d[{}]", syntax::vector(names)))
}

pub fn describe(r: &mut Writer) -> Result<Predict> {
    let (columns, groups) = (listed(r, "columns", false)?, r.option_column(&r.field("by"))?);
    r.repeat_rows()?;
    r.comment("Skewness and kurtosis are the bias-adjusted forms that SPSS and Excel print.");
    r.line(
        "describe <- function(values) {\n  \
         values <- na.omit(values)\n  \
         n <- length(values)\n  \
         moment <- function(power) mean((values - mean(values))^power)\n  \
         c(n = n, mean = mean(values), sd = sd(values), median = median(values),\n    \
         min = min(values), max = max(values),\n    \
         skewness = moment(3) / moment(2)^1.5 * sqrt(n * (n - 1)) / (n - 2),\n    \
         kurtosis = ((n + 1) * (moment(4) / moment(2)^2 - 3) + 6) * (n - 1) / (n - 2) / (n - 3))\n}",
    );
    r.line(match groups {
        Some(groups) => {
            format!("by({columns}, {groups}, function(group) t(sapply(group, describe)))")
        }
        None => format!("t(sapply({columns}, describe))"),
    });
    Ok(None)
}

pub fn counts(r: &mut Writer) -> Result<Predict> {
    let code = match r.option_column(&r.field("rows"))?.zip(r.option_column(&r.field("columns"))?) {
        Some((rows, columns)) => {
            format!(
                "counts <- table({rows}, {columns})\naddmargins(counts)\nchisq.test(counts, correct = FALSE)"
            )
        }
        None => format!("lapply({}, table, useNA = \"ifany\")", listed(r, "columns", false)?),
    };
    r.repeat_rows()?;
    r.comment("The counts.");
    r.line(code);
    Ok(None)
}

pub fn correlate(r: &mut Writer) -> Result<Predict> {
    let is_partial = r.command.has(&r.field("given"));
    let columns = listed(r, "columns", is_partial)?;
    let controls = is_partial.then(|| listed(r, "given", true)).transpose()?;
    r.repeat_rows()?;
    let method = r.command.choice(&r.field("METHOD")).to_lowercase();
    if let Some(controls) = controls {
        let matrix = if method == "spearman" { "sapply(X, rank)" } else { "as.matrix(X)" };
        let [columns, controls] = [columns, controls].map(|frame| matrix.replace('X', &frame));
        r.comment("Partial correlations: those of what the controls leave unexplained.");
        r.line(format!("cor(resid(lm({columns} ~ {controls})))"));
    } else {
        r.comment("Each pair uses the rows that have both. cor.test() gives a pair's p-value.");
        r.line(format!("cor({columns}, use = \"pairwise.complete.obs\", method = \"{method}\")"));
    }
    Ok(None)
}

pub fn alpha(r: &mut Writer) -> Result<Predict> {
    let items = listed(r, "items", true)?;
    r.repeat_rows()?;
    r.comment("Cronbach's alpha.");
    r.line(format!(
        "items <- cov({items})\n(1 - sum(diag(items)) / sum(items)) * ncol(items) / (ncol(items) - 1)"
    ));
    Ok(None)
}

pub fn components(r: &mut Writer) -> Result<Predict> {
    let columns = listed(r, "xs", true)?;
    r.repeat_rows()?;
    r.comment("Principal components of the correlations. The sign of each is arbitrary.");
    r.line(format!(
        "components <- prcomp({columns}, scale. = TRUE)\ncomponents$rotation\ncomponents$sdev^2"
    ));
    Ok(None)
}
