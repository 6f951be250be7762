use super::clip::Area;
use super::layout::lay_out;
use super::range::Range;
use super::scene::{Scene, Shape, Text};
use super::{Style, ticks, to_svg};
use crate::{Axis, BoxPlot, Chart, Histogram, Layer, Mark, Scale, Scatter};

const SIZE: (f64, f64) = (560.0, 370.0);

/// Evenly spread over (0, 1), in no order.
fn uniform(count: usize, stride: f64) -> Vec<f64> {
    (1..=count).map(|i| (i as f64 * stride).fract()).collect()
}

fn texts(scene: &Scene) -> Vec<&Text> {
    let texts = scene.shapes.iter().filter_map(|shape| match &shape.0 {
        Shape::Text(text) => Some(text),
        _ => None,
    });
    texts.collect()
}

fn labels(scale: Scale, low: f64, high: f64, log: bool) -> String {
    let ticks = ticks::choose(&scale, Range { low, high, log }, 300.0, |_| 50.0);
    let labels: Vec<String> = ticks.into_iter().map(|tick| tick.1).collect();
    labels.join(" | ")
}

#[test]
fn ticks_are_round_and_exact() {
    use Scale::{Date, Integer, Number};
    assert_eq!(labels(Number, -0.11, 0.41, false), "−0.1 | 0.0 | 0.1 | 0.2 | 0.3 | 0.4");
    assert_eq!(
        labels(Number, 1e5, 2.1e5, false),
        "100,000 | 120,000 | 140,000 | 160,000 | 180,000 | 200,000"
    );
    assert_eq!(labels(Number, 0.0, 1.4e300, false), "0 | 5×10²⁹⁹ | 1×10³⁰⁰");
    assert_eq!(labels(Integer, 1998.8, 2001.2, false), "1999 | 2000 | 2001");
    assert_eq!(labels(Number, -1.1, 2.1, true), "0.1 | 1 | 10 | 100");
    assert_eq!(
        labels(Date, 19_700.0, 20_100.0, false),
        "Jan 2024 | Apr 2024 | Jul 2024 | Oct 2024 | Jan 2025"
    );
    assert_eq!(Date.format(19_782.5), "2024-02-29 12:00:00");
    assert_eq!(Number.format(0.1 + 0.2), "0.3");
}

#[test]
fn any_data_at_any_size_gives_finite_shapes_and_readable_text() {
    let columns: [&[f64]; 10] = [
        &[],
        &[0.0, 0.0, 0.0],
        &[7.0],
        &[f64::NAN, f64::INFINITY, 1.0],
        &[1e300, -1e300, 0.0],
        &[f64::MAX, f64::MIN, 1.0],
        &[f64::MAX, f64::MAX],
        &[5e-324, 1e-320, 0.0],
        &[1e9, 1e9 + 0.001, 1e9 + 0.002],
        &[0.3, 0.1 + 0.2, 0.3],
    ];
    let names = (0..40).map(|i| format!("A rather long name {i}"));
    let axes = [
        Axis::number("x"),
        Axis::number("x").log(),
        Axis::date("x"),
        Axis::integer("x").range(3.0, 3.0),
        Axis::category("x", names),
    ];
    for (x, y) in columns.iter().flat_map(|x| columns.iter().map(move |y| (x, y))) {
        let pairs = || x.iter().copied().zip(y.iter().copied());
        for axis in &axes {
            let chart = Chart::new("Title", axis.clone(), axis.clone())
                .with(Scatter::new(x, y))
                .with(Layer::line(pairs()).dashed().label("Line"))
                .with(Layer::band(pairs().map(|(x, y)| (x, y, 0.0))))
                .with(Layer::stems(pairs()))
                .with(Layer::boxes(BoxPlot::new(0.0, y.iter().copied())))
                .with(Histogram::new(x).layer());
            for size in [SIZE, (300.0, 200.0), (0.0, 0.0)] {
                let svg = to_svg(&chart, size, &Style::default());
                assert!(!svg.contains("NaN") && !svg.contains("2147483"), "{x:?} {y:?}");
                let (scene, _) = lay_out(&chart, size, &Style::default());
                let bounds: Vec<Area> = texts(&scene).iter().map(|text| text.bounds()).collect();
                assert!(size.0 == 0.0 || bounds.len() > 1);
                for (i, text) in bounds.iter().enumerate() {
                    let whole = Area::spanning((0.0, 0.0), size);
                    assert!(
                        text.corners().iter().all(|&corner| whole.contains(corner)),
                        "{x:?} {y:?} {axis:?}"
                    );
                    assert!(
                        bounds[..i].iter().all(|other| other.intersection(text).is_none()),
                        "{x:?} {y:?} {axis:?} {size:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn binning_is_bounded_and_loses_no_case() {
    let (mut x, y) = (uniform(200_000, 0.754_877_666), uniform(200_000, 0.569_840_291));
    x[777] = 1.5;
    let scores: Vec<f64> = (0..200_000).map(|i| f64::from(i % 1000 == 5)).collect();
    let layer =
        Scatter::new(&x, &y).rows(|i| i + 10).flagged(&scores, 0.5).selected(Some(123_456)).layer();
    let Mark::Points(cloud) = &layer.mark else { panic!() };
    assert!(cloud.points.len() < 20_000);
    assert_eq!(cloud.points.iter().map(|p| p.count).sum::<u32>(), 200_000);
    assert_eq!(cloud.points.iter().filter(|p| p.flagged).count(), 200);
    for row in [787, 123_456] {
        let point = cloud.points.iter().find(|p| p.row == Some(row)).unwrap();
        assert_eq!((point.x, point.count), (x[row as usize - 10], 1));
    }
}

#[test]
fn a_long_line_keeps_its_spike() {
    let line = Layer::line((0..100_000).map(|i| (f64::from(i), f64::from(i == 54_321))));
    let Mark::Line(points) = line.mark else { panic!() };
    assert!(points.len() <= 4000 && points.contains(&(54_321.0, 1.0)));
}

#[test]
fn pixels_lead_back_to_cases_and_values() {
    let chart = Chart::new("", "x", Axis::number("y").log())
        .with(Scatter::new(&[1.0, 2.0, 3.0], &[10.0, 500.0, -1.0]));
    let style = Style { scale: 1.5, ..Style::default() };
    let (scene, drawn) = lay_out(&chart, SIZE, &style);
    let (x, y) = drawn.frames[0].to_pixel((2.0, 500.0));
    assert_eq!(drawn.nearest((x + 3.0, y), 10.0).unwrap().row, 1);
    assert_eq!(drawn.nearest((x + 30.0, y), 10.0), None);
    assert!(texts(&scene).iter().any(|text| text.content == "1 point is off the axes"));
}

#[test]
fn a_line_is_cut_where_it_leaves_the_frame() {
    let area = Area::spanning((0.0, 0.0), (10.0, 10.0));
    let line = [(0.0, 0.0), (4.0, 20.0), (8.0, 0.0), (f64::NAN, 0.0), (9.0, 1.0)];
    assert_eq!(area.clip_line(&line), [[(0.0, 0.0), (2.0, 10.0)], [(6.0, 10.0), (8.0, 0.0)]]);
}

#[test]
fn names_stay_text_in_svg() {
    let name = "<b>x</b> & \"y\"\u{1}";
    let chart =
        Chart::new(name, name, name).describe(name).with(Layer::points([(1.0, 2.0)]).label(name));
    let svg = to_svg(&chart, SIZE, &Style::default());
    assert_eq!(svg.matches("&lt;b&gt;x&lt;/b&gt; &amp; ").count(), 6);
    assert!(!svg.contains("<b>") && !svg.contains('\u{1}'));
}

#[test]
fn summaries_match_their_definitions() {
    let histogram = Histogram::new(&[0.1, 0.2, 0.3, 0.3, 0.55, f64::NAN]);
    assert_eq!(histogram.counts, [1, 1, 2, 0, 1]);
    assert_eq!(Histogram::new(&[1.0, 2.0, 2.0, 4.0]).counts, [1, 2, 0, 1]);
    let plot = BoxPlot::new(0.0, [4.0, 1.0, 100.0, 3.0, 2.0, 5.0]).unwrap();
    assert_eq!(plot.quartiles, [2.25, 3.5, 4.75]);
    assert_eq!((plot.whiskers, plot.outliers), ((1.0, 5.0), vec![100.0]));
}
