//! Which rows and columns of a lattice are the board.

use crate::{
    lattice::REACH,
    sites::{Kind, SIDES, Side, Site, Sites},
};

/// Two boxes above two others are more often scores than a board.
const MIN_CELLS: i32 = 6;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    /// The column and row of the top left cell.
    pub first: [i32; 2],
    /// Columns and rows.
    pub count: [i32; 2],
}

impl Extent {
    /// The likeliest extent that holds the lattice's origin.
    pub fn of(sites: &Sites) -> Option<Extent> {
        let spans =
            || (2..=REACH + 1).flat_map(|count| (1 - count..=0).map(move |first| (first, count)));
        let extents = spans()
            .flat_map(|x| spans().map(move |y| Extent { first: [x.0, y.0], count: [x.1, y.1] }));
        let scored = extents.filter_map(|extent| Some((extent, extent.score(sites)?)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(extent, _)| extent)
    }

    /// Row by row.
    pub fn places(self) -> impl Iterator<Item = [i32; 2]> {
        let range = move |axis: usize| self.first[axis]..self.first[axis] + self.count[axis];
        range(1).flat_map(move |row| range(0).map(move |col| [col, row]))
    }

    pub fn is_square(self) -> bool {
        self.count[0] == self.count[1]
    }

    /// Whether the board goes on where it cannot be seen. A square may have a row of buttons beside it.
    pub fn is_cut_off(self, sites: &Sites) -> bool {
        let goes_on = |axis: usize| {
            let mut sides = SIDES.iter().filter(|side| side.axis == axis);
            sides.any(|&side| {
                let stubs = Vec::from_iter(
                    self.along(side).flat_map(|place| sites.stubs_beyond(place, side)),
                );
                let shown = stubs.iter().filter(|&&stub| stub).count();
                // A dialog may hide all but the outer ends of a row.
                let shows_at_ends = stubs[0] && stubs[stubs.len() - 1];
                shown == stubs.len()
                    || (!self.is_square() && (shows_at_ends || shown * 4 >= stubs.len() * 3))
            })
        };
        if self.is_square() {
            goes_on(0) && goes_on(1)
        } else {
            goes_on(usize::from(self.count[1] < self.count[0]))
        }
    }

    /// Whether a row of empty cells that are not drawn could lie beside the board.
    pub fn has_room_beside(self, sites: &Sites) -> bool {
        let is_blank = |&side: &Side| {
            self.along(side).all(|place| sites.kind_beyond(place, side) == Some(Kind::Blank))
        };
        sites.has_gaps() && SIDES.iter().any(is_blank)
    }

    /// The places along one side.
    pub fn along(self, side: Side) -> impl Iterator<Item = [i32; 2]> {
        let mut line = self;
        line.first[side.axis] += if side.outward > 0 { self.count[side.axis] - 1 } else { 0 };
        line.count[side.axis] = 1;
        line.places()
    }

    fn score(self, sites: &Sites) -> Option<f32> {
        let cells = self.count[0] * self.count[1];
        if cells < MIN_CELLS {
            return None;
        }
        let mut score = 0.0;
        for (index, &side) in SIDES.iter().enumerate() {
            let mut open = 0;
            for place in self.along(side) {
                let Site { kind, ends } = sites.get(place)?;
                if !ends[index] {
                    open += 1;
                    score -= if kind == Kind::Drawn { 0.3 } else { 1.2 };
                }
            }
            if open * 2 > self.count[1 - side.axis] {
                return None;
            }
        }
        let mut others = 0;
        for place in self.places() {
            let Site { kind, .. } = sites.get(place)?;
            others += i32::from(kind == Kind::Other);
            score += match kind {
                Kind::Drawn => 1.0,
                Kind::Blank => 0.1,
                Kind::Other => -0.4,
            };
        }
        // Most boards are square, so a square is preferred to itself less a doubtful row.
        let leaves_out = |&side: &Side| {
            self.along(side).any(|place| sites.kind_beyond(place, side) == Some(Kind::Drawn))
        };
        let is_whole_square = self.is_square() && !SIDES.iter().any(leaves_out);
        (others * 2 < cells).then_some(score + if is_whole_square { 1.5 } else { 0.0 })
    }
}
