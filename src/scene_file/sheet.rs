//! Values in rows, for tools to draw.

/// Values in rows of equal length, from the bottom. Tools plot a single row as a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet<T> {
    columns: usize,
    values: Vec<T>,
}

impl<T> Sheet<T> {
    /// Rows of `columns` values.
    pub fn new(columns: usize, values: Vec<T>) -> Self {
        Self { columns: columns.max(1), values }
    }

    /// One row.
    pub fn row(values: Vec<T>) -> Self {
        Self::new(values.len(), values)
    }

    /// The length of a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of whole rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// All values, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }
}
