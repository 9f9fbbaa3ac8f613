//! What a picture shows at each place of a lattice: whether a cell is drawn there.

use crate::{
    Colour, Picture,
    lattice::{Lattice, REACH},
    picture::{difference, median},
};

/// The least step in colour that is an edge. An empty cell under a veil has little more.
const MIN_STEP: i16 = 3;
/// A narrower gap has no pixel that is all of its own colour.
const MIN_GAP: f32 = 3.0;
/// How far a tile's glow or shadow may tint the gap beside it.
const GAP_TINT: u8 = 40;
const SAMPLES: usize = 15;
/// The share of a line along which an edge must show. A veil's words may cross a side of a cell,
const PARTLY: f32 = 0.65;
/// but a line of text must not pass for the end of a board.
const WHOLLY: f32 = 0.85;

/// The part of a side that round corners leave straight.
const MIDDLE: [f32; 2] = [-0.32, 0.32];

/// A side of a cell: the axis that crosses it, and which way is out.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Side {
    pub axis: usize,
    pub outward: i32,
}

/// Left, right, top, bottom.
pub(crate) const SIDES: [Side; 4] = [
    Side { axis: 0, outward: -1 },
    Side { axis: 0, outward: 1 },
    Side { axis: 1, outward: -1 },
    Side { axis: 1, outward: 1 },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A cell with edges.
    Drawn,
    /// One colour, in a board whose cells run into each other or whose empty cells are not drawn.
    Blank,
    /// Anything else, which may be a cell with something over it.
    Other,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Site {
    pub kind: Kind,
    /// For each of `SIDES`, whether a board could end there.
    pub ends: [bool; 4],
}

pub(crate) struct Sites<'a> {
    picture: &'a Picture,
    lattice: &'a Lattice,
    /// `None` if the cells touch.
    gap_colour: Option<Colour>,
    sites: Vec<Option<Site>>,
}

impl<'a> Sites<'a> {
    pub fn survey(picture: &'a Picture, lattice: &'a Lattice) -> Sites<'a> {
        let mut sites = Sites { picture, lattice, gap_colour: None, sites: Vec::new() };
        if lattice.axes.iter().all(|axis| axis.gap() >= MIN_GAP) {
            let gaps = lattice
                .patches
                .iter()
                .flat_map(|&place| SIDES.map(|side| sites.gap_beside(place, side)));
            sites.gap_colour = Some(median(gaps.flatten()));
        }
        let places = (-REACH..=REACH).flat_map(|row| (-REACH..=REACH).map(move |col| [col, row]));
        sites.sites = places.map(|place| sites.look_at(place)).collect();
        sites
    }

    /// `None` if the place is not in the picture.
    pub fn get(&self, [col, row]: [i32; 2]) -> Option<Site> {
        let is_near = col.abs() <= REACH && row.abs() <= REACH;
        is_near.then(|| self.sites[((row + REACH) * (2 * REACH + 1) + col + REACH) as usize])?
    }

    pub fn kind_beyond(&self, mut place: [i32; 2], side: Side) -> Option<Kind> {
        place[side.axis] += side.outward;
        Some(self.get(place)?.kind)
    }

    pub fn has_gaps(&self) -> bool {
        self.gap_colour.is_some()
    }

    /// Whether each flank of a cell starts beyond this side, even if the cell is then hidden or cut off.
    pub fn stubs_beyond(&self, mut place: [i32; 2], side: Side) -> [bool; 2] {
        place[side.axis] += side.outward;
        let near_end = [0.36, 0.45].map(|share| -share * side.outward as f32);
        [-1, 1].map(|outward| {
            self.edge(place, Side { axis: 1 - side.axis, outward }, near_end, 0.0) >= WHOLLY
        })
    }

    fn look_at(&self, place: [i32; 2]) -> Option<Site> {
        let [x, y] = self.lattice.axes;
        let point = |across: f32, down: f32| {
            self.picture.at_point([
                x.centre(place[0]) + across * x.side,
                y.centre(place[1]) + down * y.side,
            ])
        };
        let steps = [-0.4, -0.27, -0.13, 0.0, 0.13, 0.27, 0.4];
        let inside: Vec<Colour> = steps
            .iter()
            .flat_map(|&down| steps.map(|across| point(across, down)))
            .collect::<Option<_>>()?;
        let colour = median(inside.iter().copied());
        let share_within = |most: u8| {
            inside.iter().filter(|&&other| difference(other, colour) <= most).count() as f32
                / inside.len() as f32
        };

        let edges = SIDES.map(|side| self.edge(place, side, MIDDLE, 0.0));
        let is_at_border = SIDES.map(|side| self.is_at_border(place, side));
        let closed = |least: f32| -> [bool; 4] {
            std::array::from_fn(|side| edges[side] >= least || is_at_border[side])
        };
        let mut ends = closed(WHOLLY);
        let has_sides = count(closed(PARTLY)) >= 3 && count(edges.map(|edge| edge >= PARTLY)) >= 2;
        let is_foreign = |side: &&Side| {
            self.gap_beside(place, **side)
                .zip(self.gap_colour)
                .is_some_and(|(own, usual)| difference(own, usual) > GAP_TINT)
        };
        let is_in_board = SIDES.iter().filter(is_foreign).count() <= 1;
        let is_undrawn = self.gap_colour.map(|gap| difference(gap, colour) <= 6);
        let kind = if is_in_board && has_sides && share_within(32) >= 0.35 {
            Kind::Drawn
        } else if is_undrawn == Some(true) && is_in_board && share_within(12) >= 0.55 {
            // Only the panel behind the cells shows where such a board ends.
            ends = SIDES.map(|side| self.edge(place, side, MIDDLE, 2.5) >= WHOLLY);
            Kind::Blank
        } else if is_undrawn.is_none() && share_within(12) >= 0.55 {
            Kind::Blank
        } else {
            Kind::Other
        };
        Some(Site { kind, ends })
    }

    /// The point that is `out` pixels beyond a side, and `along` of its length from its middle.
    fn beside(&self, place: [i32; 2], side: Side, along: f32, out: f32) -> Option<Colour> {
        let (crossing, other) = (self.lattice.axes[side.axis], self.lattice.axes[1 - side.axis]);
        let mut point = [other.centre(place[1 - side.axis]) + along * other.side; 2];
        point[side.axis] =
            crossing.centre(place[side.axis]) + side.outward as f32 * (crossing.side / 2.0 + out);
        self.picture.at_point(point)
    }

    fn is_at_border(&self, place: [i32; 2], side: Side) -> bool {
        self.beside(place, side, 0.0, 2.0).is_none()
    }

    fn gap_beside(&self, place: [i32; 2], side: Side) -> Option<Colour> {
        let out = self.lattice.axes[side.axis].gap() / 2.0;
        let colours = [-0.4, -0.3, -0.15, 0.0, 0.15, 0.3, 0.4]
            .map(|along| self.beside(place, side, along, out));
        colours[3].map(|_| median(colours.into_iter().flatten()))
    }

    /// The largest share of a straight line at which the colour steps the same way. The line runs
    /// along a side `from` and `to` these shares of it, or up to so many `gaps` beyond it.
    fn edge(&self, place: [i32; 2], side: Side, [from, to]: [f32; 2], gaps: f32) -> f32 {
        let axis = self.lattice.axes[side.axis];
        let slack = (1.0 + axis.side * 0.025) as i32;
        let votes = (-slack..=slack + (axis.gap() * gaps) as i32).flat_map(|out| {
            let mut votes = [[0; 2]; 3];
            for sample in 0..SAMPLES {
                let along = from + (to - from) * sample as f32 / (SAMPLES - 1) as f32;
                let [inner, outer] =
                    [-1.5, 1.5].map(|step| self.beside(place, side, along, out as f32 + step));
                let Some((inner, outer)) = inner.zip(outer) else { continue };
                for (channel, votes) in votes.iter_mut().enumerate() {
                    let step = i16::from(outer[channel]) - i16::from(inner[channel]);
                    votes[usize::from(step > 0)] += usize::from(step.abs() >= MIN_STEP);
                }
            }
            votes.into_iter().flatten()
        });
        votes.max().unwrap_or(0) as f32 / SAMPLES as f32
    }
}

fn count(sides: [bool; 4]) -> usize {
    sides.iter().filter(|&&side| side).count()
}
