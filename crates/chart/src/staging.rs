//! Charts as a lecturer shows them: on shared axes, and with the fit held back.

use crate::draw::shown_ranges;
use crate::{Axis, Chart, Ink, Mark, Scale};

/// Gives the charts the same x range and the same y range, wide enough for all of them. An axis
/// is shared only among those with the same kind of scale as the first.
pub fn share_axes(charts: &mut [Chart]) {
    let ranges: Vec<_> = charts.iter().map(shown_ranges).collect();
    let sides: [fn(&mut Chart) -> &mut Axis; 2] = [|chart| &mut chart.x, |chart| &mut chart.y];
    for (side, axis_of) in sides.into_iter().enumerate() {
        let drawn = charts.iter_mut().zip(&ranges);
        let mut axes: Vec<_> =
            drawn.filter_map(|(chart, range)| Some((axis_of(chart), (*range)?[side]))).collect();
        axes.retain(|(axis, _)| !matches!(axis.scale, Scale::Category(_)));
        let kind = |axis: &Axis| (axis.scale == Scale::Date, axis.log);
        let first = axes.first().map(|(axis, _)| kind(axis));
        axes.retain(|(axis, _)| Some(kind(axis)) == first);
        let low = axes.iter().map(|(_, range)| range.0).reduce(f64::min);
        let high = axes.iter().map(|(_, range)| range.1).reduce(f64::max);
        axes.into_iter().for_each(|(axis, _)| (axis.min, axis.max) = (low, high));
    }
}

impl Chart {
    /// The cases alone, unflagged, on the axes that the whole chart has.
    pub fn cases_only(mut self) -> Self {
        share_axes(std::slice::from_mut(&mut self));
        self.layers.retain_mut(|layer| match &mut layer.mark {
            Mark::Points(cloud) if layer.ink != Ink::Fit => {
                cloud.points.iter_mut().for_each(|point| point.flagged = false);
                cloud.points.iter().any(|point| point.row.is_some())
            }
            _ => false,
        });
        self.describe("The cases alone; the fit is hidden.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layer, Scatter};

    fn cloud(x: [f64; 2], y: [f64; 2]) -> Chart {
        Chart::new("", "x", "y").with(Scatter::new(&x, &y))
    }

    #[test]
    fn shared_axes_hold_every_chart() {
        let mut charts = [cloud([0.0, 1.0], [5.0, 6.0]), cloud([8.0, 9.0], [1.0, 2.0])];
        share_axes(&mut charts);
        let [x, y] = shown_ranges(&charts[0]).unwrap();
        assert_eq!(shown_ranges(&charts[1]), Some([x, y]));
        assert!(x.0 < 0.0 && x.1 > 9.0 && y.0 < 1.0 && y.1 > 6.0);
    }

    #[test]
    fn hiding_the_fit_does_not_move_the_axes() {
        let whole = cloud([0.0, 1.0], [5.0, 6.0]).with(Layer::curve(0.0, 1.0, |x| 20.0 * x));
        let bare = whole.clone().cases_only();
        assert_eq!((bare.layers.len(), shown_ranges(&bare)), (1, shown_ranges(&whole)));
    }
}
