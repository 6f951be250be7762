use std::rc::Rc;

use residua_chart::{Chart, Layer};
use serde_json::json;

use super::*;
use crate::*;

struct Squares(usize);

impl RowSource for Squares {
    fn count(&self) -> usize {
        self.0
    }

    fn row(&self, index: usize) -> Row {
        Row::new(index + 1, cells![index * index])
    }

    fn index_of_case(&self, case: usize) -> Option<usize> {
        Some(case)
    }
}

fn coefficients() -> Table {
    let headings = vec![
        Heading::new("estimate", "Estimate", Format::Significant),
        Heading::new("p", "p", Format::P),
        Heading::new("r2", "R²", Format::Decimals(3)),
        Heading::new("row", "Hidden", Format::Exact).hidden_if(true),
    ];
    Table::new("coefficients", "Coefficients", "Term", headings).with_rows([
        Row::new("<b>x</b>", cells![-17.579095, 0.0123, 0.651, 1usize]),
        Row::new("=1+1", cells![0.000341, 1e-12, f64::NAN, true]),
        Row::new("a_b & 5%", cells![1234.5678, 0.5, -0.25, vec!["a".to_string()]]),
    ])
}

fn written(format: OutputFormat, blocks: Vec<Block>) -> String {
    let section = Section {
        key: "main".into(),
        title: "Coefficients".into(),
        visibility: Visibility::Open,
        blocks: Some(blocks),
    };
    let report = Report {
        method: "Regression".into(),
        command: "MODEL y ~ x".into(),
        notes: vec![Note::warning("1 row left out.")],
        sections: vec![section],
        ..Report::default()
    };
    let mut bytes = Vec::new();
    let entries = [Entry { notes: "# mine".into(), ..report.into() }];
    Document { entries: &entries, ..Document::default() }.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn sample(format: OutputFormat) -> String {
    let chart = Chart::new("<b>x</b>", "a_b & 5%", "").with(Layer::points([(1.0, 2.0)]));
    let figure = Figure { key: "fit".into(), views: Vec::new(), view: 0, chart };
    written(format, vec![Block::Table(coefficients()), Block::Figure(figure)])
}

#[test]
fn json_has_full_precision_and_nulls() {
    let parsed: serde_json::Value = serde_json::from_str(&sample(OutputFormat::Json)).unwrap();
    let analysis = &parsed["analyses"][0];
    assert_eq!(analysis["command"], "MODEL y ~ x");
    assert_eq!(analysis["notes"], json!(["1 row left out."]));
    let row = json!({"row": "=1+1", "estimate": 0.000341, "p": 1e-12, "r2": null, "row_": true});
    assert_eq!(analysis["tables"]["coefficients"][1], row);
}

#[test]
fn text_aligns_decimal_points() {
    let expected = "\
Term           Estimate        p      R²
--------  -------------  -------  ------
<b>x</b>   −17.579        0.0123   0.651
=1+1         0.00034100  <0.0001
a_b & 5%  1234.6          0.5000  −0.250
";
    let text = sample(OutputFormat::Text);
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn names_stay_text_in_every_format() {
    let html = sample(OutputFormat::Html);
    assert!(html.contains(">&lt;b&gt;x&lt;/b&gt;</th>") && !html.contains("<b>x"));
    let markdown = sample(OutputFormat::Markdown);
    assert!(markdown.contains(r"| \<b\>x\</b\> |") && markdown.contains(r"> \# mine"));
    let latex = sample(OutputFormat::Latex);
    assert_eq!(latex.matches(r"a\_b \& 5\%").count(), 2);
    assert!(sample(OutputFormat::Csv).contains("\n'=1+1,0.000341,1e-12,,true\n"));
    let clipping = clip_table(&coefficients(), false);
    assert!(clipping.text.contains("\n'=1+1\t") && clipping.text.contains("\t-17.579\t"));
    assert!(!clipping.html.contains(">=1+1") && !clipping.html.contains("<b>x"));
}

#[test]
fn apa_rounds_without_losing_a_small_coefficient() {
    let expected = "Term\tB\tp\tR²\n<b>x</b>\t-17.58\t.012\t.65\n'=1+1\t0.00034\t< .001\t\n\
                    a_b & 5%\t1234.57\t.500\t-.25\n";
    assert_eq!(clip_table(&coefficients(), true).text, expected);
}

#[test]
fn a_long_table_is_whole_or_says_that_it_is_cut() {
    let headings = vec![Heading::new("square", "Square", Format::Exact)];
    let table = Table::new("cases", "Cases", "Case", headings).with_source(Rc::new(Squares(6000)));
    for format in
        [OutputFormat::Text, OutputFormat::Json, OutputFormat::Csv, OutputFormat::Markdown]
    {
        assert!(written(format, vec![Block::Table(table.clone())]).contains("35988001"));
    }
    let html = written(OutputFormat::Html, vec![Block::Table(table)]);
    assert!(html.contains("The first 5000 of 6000 rows") && !html.contains("35988001"));
}

#[test]
fn a_matrix_is_mirrored() {
    let labels = vec!["a".to_string(), "b".to_string()];
    let matrix = Matrix {
        row_labels: labels.clone(),
        column_labels: labels,
        shown: 0,
        symmetric: true,
        heat: Heat::None,
    };
    let table =
        Table::new("correlations", "", "", vec![Heading::new("r", "r", Format::Decimals(1))])
            .with_rows([Row::new("a|b", cells![0.5]).at(0, 1)])
            .with_matrix(matrix);
    assert_eq!(clip_table(&table, false).text, "\ta\tb\na\t\t0.5\nb\t0.5\t\n");
}
