//! Plane geometry in pixels: clipping to a rectangle, and cutting a line into dashes.

pub(super) type Pixel = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

fn between(a: Pixel, b: Pixel, share: f64) -> Pixel {
    (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share)
}

impl Area {
    pub fn spanning(a: Pixel, b: Pixel) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(&self) -> Pixel {
        between((self.left, self.top), (self.right, self.bottom), 0.5)
    }

    pub fn corners(&self) -> [Pixel; 4] {
        [
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }

    pub fn inset(&self, across: f64, down: f64) -> Self {
        Self {
            left: self.left + across,
            top: self.top + down,
            right: self.right - across,
            bottom: self.bottom - down,
        }
    }

    pub fn contains(&self, pixel: Pixel) -> bool {
        self.depths(pixel).iter().all(|&depth| depth >= -0.01)
    }

    pub fn intersection(&self, other: &Self) -> Option<Self> {
        let common = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (common.width() > 0.0 && common.height() > 0.0).then_some(common)
    }

    /// How far inside each of the four edges a pixel lies.
    fn depths(&self, (x, y): Pixel) -> [f64; 4] {
        [x - self.left, self.right - x, y - self.top, self.bottom - y]
    }

    /// The shares of the way from `a` to `b` at which the segment enters and leaves (Liang–Barsky).
    fn crossing(&self, a: Pixel, b: Pixel) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (from, to) in self.depths(a).into_iter().zip(self.depths(b)) {
            if from.is_nan() || to.is_nan() || (from < 0.0 && to < 0.0) {
                return None;
            } else if from < 0.0 {
                enter = enter.max(from / (from - to));
            } else if to < 0.0 {
                leave = leave.min(from / (from - to));
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    /// The unbroken pieces of a line that lie inside. A NaN breaks it.
    pub fn clip_line(&self, line: &[Pixel]) -> Vec<Vec<Pixel>> {
        let mut pieces: Vec<Vec<Pixel>> = Vec::new();
        let mut joined = false;
        for &[from, to] in line.array_windows() {
            let Some((enter, leave)) = self.crossing(from, to) else {
                joined = false;
                continue;
            };
            let end = between(from, to, leave);
            match pieces.last_mut() {
                Some(piece) if joined => piece.push(end),
                _ => pieces.push(vec![between(from, to, enter), end]),
            }
            joined = leave == 1.0;
        }
        pieces
    }

    /// The part of a polygon that lies inside (Sutherland–Hodgman).
    pub fn clip_polygon(&self, mut corners: Vec<Pixel>) -> Vec<Pixel> {
        for edge in 0..4 {
            let mut kept = Vec::with_capacity(corners.len() + 2);
            for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (from, to) = (self.depths(a)[edge], self.depths(b)[edge]);
                if from >= 0.0 {
                    kept.push(a);
                }
                if from * to < 0.0 {
                    kept.push(between(a, b, from / (from - to)));
                }
            }
            corners = kept;
        }
        corners
    }
}

/// Cuts a line into the strokes of a pattern of stroke and gap lengths.
pub(super) fn dash(line: &[Pixel], pattern: &[f64]) -> Vec<Vec<Pixel>> {
    let mut strokes = Vec::new();
    let mut piece = line[..1].to_vec();
    let (mut step, mut wanted) = (0, pattern[0]);
    for &[from, to] in line.array_windows() {
        let length = libm::hypot(to.0 - from.0, to.1 - from.1);
        let mut covered = 0.0;
        while length - covered > wanted {
            covered += wanted;
            let cut = between(from, to, covered / length);
            piece.push(cut);
            let finished = std::mem::replace(&mut piece, vec![cut]);
            if step % 2 == 0 {
                strokes.push(finished);
            }
            step += 1;
            wanted = pattern[step % pattern.len()];
        }
        wanted -= length - covered;
        piece.push(to);
    }
    if step % 2 == 0 {
        strokes.push(piece);
    }
    strokes
}
