//! Where cells may be: patches of one colour, of one size and evenly spaced.

use std::cmp::Reverse;

use crate::{Picture, Rect, mask::Mask};

/// The slopes up to which a pixel counts as flat. A veil needs the first, and a poor JPEG the last.
const FLAT_SLOPES: [u8; 4] = [1, 4, 10, 24];
/// No digits can be read in a smaller cell.
const MIN_SIDE: usize = 14;
/// These two bound the work on a picture that is full of boxes. The largest are tried first.
const MAX_PATCHES: usize = 1000;
const MAX_LATTICES: usize = 48;
/// How many cells a board may reach from any one of its own.
pub(crate) const REACH: i32 = 7;

/// Evenly spaced cells along the x or the y axis.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Axis {
    /// The centre of cell 0.
    pub origin: f32,
    pub pitch: f32,
    /// The length of a cell.
    pub side: f32,
}

impl Axis {
    pub fn centre(self, index: i32) -> f32 {
        self.origin + self.pitch * index as f32
    }

    pub fn gap(self) -> f32 {
        self.pitch - self.side
    }

    /// The cell that is centred here, if any is.
    fn index_of(self, centre: f32) -> Option<i32> {
        let index = ((centre - self.origin) / self.pitch).round() as i32;
        let is_near = (centre - self.centre(index)).abs() <= 1.0 + self.side * 0.03;
        (is_near && index.abs() <= REACH).then_some(index)
    }

    /// The spacing that the most of these centres fit.
    fn through(origin: f32, side: f32, centres: &[f32]) -> Option<Axis> {
        let pitches = (1..=5).flat_map(|cells| {
            centres.iter().map(move |centre| (centre - origin).abs() / cells as f32)
        });
        let axes = pitches
            .filter(|pitch| (side - 2.0..=side * 1.45).contains(pitch))
            .map(|pitch| Axis { origin, pitch, side });
        axes.take(64).min_by_key(|axis| {
            Reverse(centres.iter().filter_map(|&centre| axis.index_of(centre)).count())
        })
    }

    /// The least-squares fit to cells that lie on this axis, each given as its centre and length.
    fn fitted(self, cells: &[(f32, f32)]) -> Axis {
        let index = |centre: f32| ((centre - self.origin) / self.pitch).round();
        let mean = |of: &dyn Fn(f32) -> f32| {
            cells.iter().map(|cell| of(cell.0)).sum::<f32>() / cells.len() as f32
        };
        let (mean_index, mean_centre) = (mean(&index), mean(&|centre| centre));
        let variance = mean(&|centre| (index(centre) - mean_index).powi(2));
        let covariance = mean(&|centre| (index(centre) - mean_index) * (centre - mean_centre));
        let pitch = if variance > 0.0 { covariance / variance } else { self.pitch };
        let mut sides = Vec::from_iter(cells.iter().map(|cell| cell.1));
        sides.sort_by(f32::total_cmp);
        Axis {
            origin: mean_centre - pitch * mean_index,
            pitch,
            side: sides[sides.len() / 2].min(pitch),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Lattice {
    /// x, then y.
    pub axes: [Axis; 2],
    /// The column and row of each patch that lies on it.
    pub patches: Vec<[i32; 2]>,
}

impl Lattice {
    pub fn cell(&self, [col, row]: [i32; 2]) -> Rect {
        let [x, y] = self.axes;
        let end = |axis: Axis, index, sign: f32| {
            (axis.centre(index) + sign * axis.side / 2.0).round() as usize
        };
        Rect {
            left: end(x, col, -1.0),
            top: end(y, row, -1.0),
            right: end(x, col, 1.0),
            bottom: end(y, row, 1.0),
        }
    }

    fn place_of(&self, patch: Rect) -> Option<[i32; 2]> {
        let [x, y] = patch.centre();
        Some([self.axes[0].index_of(x)?, self.axes[1].index_of(y)?])
    }

    /// The lattice on which `seed` and the most of its peers lie.
    fn around(seed: Rect, peers: &[Rect]) -> Option<Lattice> {
        let (origin, side) = (seed.centre(), seed.size());
        let along = |axis: usize| {
            let centres = Vec::from_iter(peers.iter().map(|peer| peer.centre()[axis]));
            Axis::through(origin[axis], side[axis], &centres)
        };
        let with_gap = |axis: usize, gap: f32| Axis {
            origin: origin[axis],
            pitch: side[axis] + gap,
            side: side[axis],
        };
        let axes = match (along(0), along(1)) {
            (Some(x), Some(y)) => [x, y],
            (Some(x), None) => [x, with_gap(1, x.gap())],
            (None, Some(y)) => [with_gap(0, y.gap()), y],
            (None, None) => return None,
        };
        let rough = Lattice { axes, patches: Vec::new() };
        let (members, mut patches): (Vec<Rect>, Vec<_>) =
            peers.iter().filter_map(|&peer| Some((peer, rough.place_of(peer)?))).unzip();
        patches.sort_unstable();
        patches.dedup();
        let fit = |axis: usize| {
            axes[axis].fitted(&Vec::from_iter(
                members.iter().map(|cell| (cell.centre()[axis], cell.size()[axis])),
            ))
        };
        (patches.len() >= 2).then(|| Lattice { axes: [fit(0), fit(1)], patches })
    }
}

/// The lattices that a board may lie on, those with the largest cells first.
pub(crate) fn lattices(picture: &Picture) -> Vec<Lattice> {
    let patches = patches(picture);
    let mut lattices: Vec<Lattice> = Vec::new();
    for &seed in &patches {
        let is_known = |lattice: &Lattice| {
            let sides = lattice.axes.map(|axis| axis.side);
            lattice.patches.len() > 3
                && are_alike(sides, seed.size())
                && lattice.place_of(seed).is_some()
        };
        if lattices.len() < MAX_LATTICES && !lattices.iter().any(is_known) {
            let is_peer = |patch: &Rect| are_alike(patch.size(), seed.size());
            lattices.extend(Lattice::around(
                seed,
                &Vec::from_iter(patches.iter().copied().filter(is_peer)),
            ));
        }
    }
    lattices
}

fn are_alike(a: [f32; 2], b: [f32; 2]) -> bool {
    (0..2).all(|axis| (a[axis] - b[axis]).abs() <= 2.0 + a[axis] * 0.05)
}

/// The bounds of each flat patch that has the shape of a cell, the largest first.
fn patches(picture: &Picture) -> Vec<Rect> {
    let mut slopes = Vec::with_capacity(picture.pixels.len());
    for y in 0..picture.height {
        slopes.extend((0..picture.width).map(|x| picture.slope(x, y)));
    }
    let mut patches = Vec::new();
    for most in FLAT_SLOPES {
        let flat =
            Mask::new(picture.width, picture.height, slopes.iter().map(|&slope| slope <= most));
        flat.for_each_blob(|blob| {
            // A cell's outermost pixels are on the slope.
            let patch = blob.bounds.grown(1).intersection(picture.bounds());
            let [width, height] = patch.size();
            let is_shaped = patch.width().min(patch.height()) >= MIN_SIDE
                && (0.6..=3.5).contains(&(width / height));
            if is_shaped && blob.pixels * 3 >= blob.bounds.area() {
                patches.push(patch);
            }
        });
    }
    patches.sort_by_key(|patch| (Reverse(patch.area()), patch.top, patch.left, patch.right));
    patches.dedup();
    patches.truncate(MAX_PATCHES);
    patches
}
