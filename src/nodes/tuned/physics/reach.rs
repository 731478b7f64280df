//! Which cells the waves may have reached. All others are exactly zero, and a step leaves them so.

use std::ops::Range;

/// The cells from `start` up to `end`. An empty span has `start > end`, so joining it changes nothing.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: i32,
    end: i32,
}

impl Span {
    const EMPTY: Self = Self { start: i32::MAX, end: 0 };

    fn join(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    fn widened(self, columns: usize) -> Self {
        if self.end == 0 {
            self
        } else {
            Self { start: (self.start - 1).max(0), end: (self.end + 1).min(columns as i32) }
        }
    }
}

/// The reached cells, as one span for each row. They extend one cell past the waves, since a cell's
/// texture coordinate depends on its neighbours.
#[derive(Clone, Debug)]
pub(super) struct Reach {
    spans: Vec<Span>,
    columns: usize,
    /// How many cells are reached, as of the last `spread`. It is 0 only if none is.
    pub(super) cells: usize,
}

impl Reach {
    pub(super) fn new(columns: usize, rows: usize) -> Self {
        Self { spans: vec![Span::EMPTY; rows], columns, cells: 0 }
    }

    #[inline(always)]
    pub(super) fn row(&self, y: usize) -> Range<usize> {
        let Span { start, end } = self.spans[y];
        start.min(end) as usize..end as usize
    }

    pub(super) fn clear(&mut self) {
        self.spans.fill(Span::EMPTY);
        self.cells = 0;
    }

    /// Marks a rectangle of cells as reached, with a margin of one cell.
    pub(super) fn include(&mut self, columns: Range<usize>, rows: Range<usize>) {
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let drop =
            Span { start: columns.start as i32, end: columns.end as i32 }.widened(self.columns);
        for span in self.spans.iter_mut().take(rows.end + 1).skip(rows.start.saturating_sub(1)) {
            *span = span.join(drop);
        }
        // Any count above 0 will do until `spread` counts again.
        self.cells = self.cells.max(1);
    }

    /// Grows the reached area by one cell along each axis, which is how far a step carries a wave.
    pub(super) fn spread(&mut self) {
        // Once every cell is reached there is nothing to do. A count of 1 may be only the placeholder
        // that `include` sets.
        if self.cells == self.columns * self.spans.len() && self.cells > 1 {
            return;
        }
        self.cells = 0;
        let mut below = Span::EMPTY;
        for y in 0..self.spans.len() {
            let own = self.spans[y];
            let above = self.spans.get(y + 1).copied().unwrap_or(Span::EMPTY);
            self.spans[y] = own.widened(self.columns).join(below).join(above);
            self.cells += self.row(y).len();
            below = own;
        }
    }
}
