//! A chart's contents as tables, for those who cannot see it or who want its numbers.

use crate::{Axis, Chart, Layer, Mark, Scale};

/// What one layer draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Chart {
    /// One table for each layer that holds something, panel by panel.
    pub fn listings(&self) -> Vec<Listing> {
        let own = self.layers.iter().map(|layer| list(layer, &self.x, &self.y));
        let panels = self.panels.iter().flat_map(|panels| &panels.charts).flat_map(|panel| {
            let name = match panel.title.as_str() {
                "" => format!("{} against {}", panel.y.label, panel.x.label),
                title => title.into(),
            };
            let titled =
                move |each: Listing| Listing { title: format!("{name}: {}", each.title), ..each };
            panel.listings().into_iter().map(titled)
        });
        own.filter(|listing| !listing.rows.is_empty()).chain(panels).collect()
    }
}

fn list(layer: &Layer, x: &Axis, y: &Axis) -> Listing {
    let name = |axis: &Axis, otherwise: &str| match axis.label.as_str() {
        "" => otherwise.to_owned(),
        label => label.into(),
    };
    let (x_name, y_name) = (name(x, "x"), name(y, "y"));
    let show = |axis: &Axis, value: f64| match value.is_finite() {
        true => axis.scale.format(value),
        false => String::new(),
    };
    let pair = |&(a, b): &(f64, f64)| vec![show(x, a), show(y, b)];
    let pairs = |points: &[(f64, f64)]| points.iter().map(pair).collect();
    let headed = |others: &[&str]| {
        [x_name.as_str()].iter().chain(others).map(|name| name.to_string()).collect::<Vec<_>>()
    };
    let (kind, headings, rows): (&str, Vec<String>, Vec<Vec<String>>) = match &layer.mark {
        Mark::Points(cloud) if cloud.points.iter().any(|point| point.row.is_some()) => {
            let row = |point: &crate::Point| {
                let case = point.row.map_or_default(|row| (row + 1).to_string());
                let flagged = point.flagged.then(|| "flagged".to_owned());
                let binned = (point.count > 1).then(|| format!("stands for {} cases", point.count));
                let note = flagged.into_iter().chain(binned).collect::<Vec<_>>().join(", ");
                vec![case, show(x, point.x), show(y, point.y), note]
            };
            let mut headings = [vec!["Case".into()], headed(&[&y_name, "Note"])].concat();
            let mut rows: Vec<_> = cloud.points.iter().map(row).collect();
            if rows.iter().all(|row| row[3].is_empty()) {
                headings.pop();
                rows.iter_mut().for_each(|row| row.truncate(3));
            }
            ("Cases", headings, rows)
        }
        Mark::Points(cloud) => {
            let rows = cloud.points.iter().map(|point| pair(&(point.x, point.y)));
            ("Points", headed(&[&y_name]), rows.collect())
        }
        Mark::Line(points) => ("Line", headed(&[&y_name]), pairs(points)),
        Mark::Stems(points) => ("Stems", headed(&[&y_name]), pairs(points)),
        Mark::Polygon(points) => ("Outline", headed(&[&y_name]), pairs(points)),
        Mark::Band(edges) => {
            let row = |&(at, low, high): &_| vec![show(x, at), show(y, low), show(y, high)];
            ("Band", headed(&["Lower", "Upper"]), edges.iter().map(row).collect())
        }
        Mark::HorizontalRule(at) => ("Horizontal rule", vec![y_name], vec![vec![show(y, *at)]]),
        Mark::VerticalRule(at) => ("Vertical rule", headed(&[]), vec![vec![show(x, *at)]]),
        Mark::Bars(bars) if matches!(x.scale, Scale::Category(_)) => {
            let rows = bars.iter().map(|[foot, top]| pair(&((foot.0 + top.0) / 2.0, top.1)));
            ("Bars", headed(&[&y_name]), rows.collect())
        }
        Mark::Bars(bars) => {
            let rows = bars.iter().map(|[foot, top]| [vec![show(x, foot.0)], pair(top)].concat());
            ("Bars", headed(&["To", &y_name]), rows.collect())
        }
        Mark::Rectangles(spans) | Mark::Segments(spans) | Mark::Intervals(spans) => {
            let rows = spans.iter().map(|[from, to]| [pair(from), pair(to)].concat());
            let kind =
                if matches!(layer.mark, Mark::Intervals(_)) { "Intervals" } else { "Shapes" };
            let (to_x, to_y) = (format!("To {x_name}"), format!("To {y_name}"));
            (kind, headed(&[&y_name, &to_x, &to_y]), rows.collect())
        }
        Mark::Boxes(boxes) => {
            let row = |each: &crate::BoxPlot| {
                let [lower, median, upper] = each.quartiles;
                let five = [each.whiskers.0, lower, median, upper, each.whiskers.1];
                let beyond: Vec<_> = each.outliers.iter().map(|value| show(y, *value)).collect();
                let five = five.map(|value| show(y, value)).to_vec();
                [vec![show(x, each.at)], five, vec![beyond.join(", ")]].concat()
            };
            let parts = ["Lower whisker", "Q1", "Median", "Q3", "Upper whisker", "Beyond"];
            ("Boxes", headed(&parts), boxes.iter().map(row).collect())
        }
        Mark::Heat(heat) => {
            let row = |(index, value): (usize, &f64)| {
                let place = ((index % heat.columns) as f64, (index / heat.columns) as f64);
                [pair(&place), vec![show(&Axis::default(), *value)]].concat()
            };
            (
                "Cells",
                headed(&[&y_name, "Value"]),
                heat.values.iter().enumerate().map(row).collect(),
            )
        }
        Mark::Labels(labels) => {
            let row =
                |(a, b, text): &(f64, f64, String)| [pair(&(*a, *b)), vec![text.clone()]].concat();
            ("Labels", headed(&[&y_name, "Label"]), labels.iter().map(row).collect())
        }
    };
    Listing { title: layer.label.clone().unwrap_or_else(|| kind.into()), headings, rows }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scatter;

    #[test]
    fn lists_cases_by_number_and_bars_by_name() {
        let chart = Chart::new("", "speed", "dist").with(
            Scatter::new(&[4.0, 7.0], &[2.0, 22.0]).rows(|i| 10 * i).flagged(&[0.0, 4.0], 3.0),
        );
        let cases = &chart.listings()[0];
        assert_eq!(cases.headings, ["Case", "speed", "dist", "Note"]);
        assert_eq!(cases.rows, [["1", "4", "2", ""], ["11", "7", "22", "flagged"]]);

        let bars =
            Chart::new("", Axis::category("g", ["a", "b"]), "n").with(Layer::bars([3.0, 5.0]));
        let listing = &Chart::grid("", 1, vec![bars]).listings()[0];
        assert_eq!(listing.title, "n against g: Bars");
        assert_eq!(listing.rows, [["a", "3"], ["b", "5"]]);
    }
}
