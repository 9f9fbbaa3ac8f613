//! Sets of pixels, and their connected parts.

use crate::Rect;

#[derive(Clone)]
pub(crate) struct Mask {
    width: usize,
    height: usize,
    is_set: Vec<bool>,
}

/// A connected part of a mask.
#[derive(Clone, Copy)]
pub(crate) struct Blob {
    pub bounds: Rect,
    pub pixels: usize,
}

impl Mask {
    /// `is_set` goes row by row.
    pub fn new(width: usize, height: usize, is_set: impl Iterator<Item = bool>) -> Mask {
        Mask { width, height, is_set: is_set.collect() }
    }

    pub fn has(&self, x: usize, y: usize) -> bool {
        self.is_set[y * self.width + x]
    }

    pub fn add(&mut self, other: &Mask) {
        self.is_set.iter_mut().zip(&other.is_set).for_each(|(own, other)| *own |= other);
    }

    pub fn fill(&mut self, rect: Rect) {
        rect.points().for_each(|(x, y)| self.is_set[y * self.width + x] = true);
    }

    /// How much of `rect` is set, from 0 to 1.
    pub fn share_of(&self, rect: Rect) -> f32 {
        rect.points().filter(|&(x, y)| self.has(x, y)).count() as f32 / rect.area().max(1) as f32
    }

    /// With each pixel's eight neighbours.
    pub fn dilated(&self) -> Mask {
        self.combined(|a, b| a | b)
    }

    /// Only the pixels whose eight neighbours are set too.
    pub fn eroded(&self) -> Mask {
        self.combined(|a, b| a & b)
    }

    fn combined(&self, combine: impl Fn(bool, bool) -> bool) -> Mask {
        let spread = |from: &[bool], to: &mut [bool], step: usize| {
            to.iter_mut().skip(step).zip(from).for_each(|(to, from)| *to = combine(*to, *from));
            to.iter_mut()
                .zip(from.iter().skip(step))
                .for_each(|(to, from)| *to = combine(*to, *from));
        };
        let mut across = self.is_set.clone();
        for (from, to) in self.is_set.chunks(self.width).zip(across.chunks_mut(self.width)) {
            spread(from, to, 1);
        }
        let mut is_set = across.clone();
        spread(&across, &mut is_set, self.width);
        Mask { is_set, ..*self }
    }

    /// Calls `found` with each part whose pixels are joined by their sides.
    pub fn for_each_blob(mut self, mut found: impl FnMut(Blob)) {
        let mut pending = Vec::new();
        for start in 0..self.is_set.len() {
            if !self.is_set[start] {
                continue;
            }
            let (x, y) = (start % self.width, start / self.width);
            let mut blob =
                Blob { bounds: Rect { left: x, top: y, right: x, bottom: y }, pixels: 0 };
            pending.push((x, y));
            while let Some((x, y)) = pending.pop() {
                let Some(run) = self.take_run(x, y) else { continue };
                blob = Blob { bounds: blob.bounds.union(run), pixels: blob.pixels + run.width() };
                for y in [y.wrapping_sub(1), y + 1].into_iter().filter(|&y| y < self.height) {
                    let starts_run =
                        |&x: &usize| self.has(x, y) && (x == run.left || !self.has(x - 1, y));
                    pending.extend((run.left..run.right).filter(starts_run).map(|x| (x, y)));
                }
            }
            found(blob);
        }
    }

    /// Clears the run of set pixels in a row that holds this one.
    fn take_run(&mut self, x: usize, y: usize) -> Option<Rect> {
        let row = &mut self.is_set[y * self.width..][..self.width];
        if !row[x] {
            return None;
        }
        let left = row[..x].iter().rposition(|is_set| !is_set).map_or(0, |before| before + 1);
        let right =
            row[x..].iter().position(|is_set| !is_set).map_or(row.len(), |length| x + length);
        row[left..right].fill(false);
        Some(Rect { left, top: y, right, bottom: y + 1 })
    }
}
