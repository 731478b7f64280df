//! A set of a frame's pixels.

/// A mark for each pixel, row by row from the top left.
#[derive(Clone)]
pub(super) struct Pixels {
    width: usize,
    marks: Vec<bool>,
}

impl Pixels {
    pub(super) fn none([width, height]: [u32; 2]) -> Self {
        Self { width: width as usize, marks: vec![false; width as usize * height as usize] }
    }

    pub(super) fn has(&self, x: usize, y: usize) -> bool {
        self.marks[y * self.width + x]
    }

    pub(super) fn row_mut(&mut self, y: usize) -> &mut [bool] {
        &mut self.marks[y * self.width..][..self.width]
    }

    pub(super) fn count(&self) -> u64 {
        // Sum in bytes, which vectorises well. A run of 128 marks cannot overflow one.
        let in_run =
            |run: &[bool]| run.iter().fold(0, |sum: u8, &mark| sum.wrapping_add(mark.into()));
        self.marks.chunks(128).map(|run| u64::from(in_run(run))).sum()
    }

    /// The x and y of each pixel in the set.
    pub(super) fn places(&self) -> impl Iterator<Item = [usize; 2]> {
        let marked = self.marks.iter().enumerate().filter(|(_, mark)| **mark);
        marked.map(|(index, _)| [index % self.width, index / self.width])
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (mark, other) in self.marks.iter_mut().zip(&other.marks) {
            *mark |= other;
        }
    }

    pub(super) fn remove(&mut self, other: &Self) {
        for (mark, other) in self.marks.iter_mut().zip(&other.marks) {
            *mark &= !other;
        }
    }

    /// The intersection with `other`.
    pub(super) fn within(&self, other: &Self) -> Self {
        let marks = self.marks.iter().zip(&other.marks).map(|(mark, other)| mark & other);
        Self { width: self.width, marks: marks.collect() }
    }

    /// The number of solid blocks of 2 x 2. They may overlap.
    pub(super) fn blocks(&self) -> u64 {
        let height = self.marks.len() / self.width;
        let mut blocks = 0;
        for [x, y] in self.places() {
            let has_room = x + 1 < self.width && y + 1 < height;
            if has_room && self.has(x + 1, y) && self.has(x, y + 1) && self.has(x + 1, y + 1) {
                blocks += 1;
            }
        }
        blocks
    }

    /// The set with the eight neighbours of each pixel added.
    pub(super) fn grown(&self) -> Self {
        let height = self.marks.len() / self.width;
        let mut grown = self.clone();
        for [x, y] in self.places() {
            for row in y.saturating_sub(1)..height.min(y + 2) {
                grown.row_mut(row)[x.saturating_sub(1)..self.width.min(x + 2)].fill(true);
            }
        }
        grown
    }
}
