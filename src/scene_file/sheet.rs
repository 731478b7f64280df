//! The arrays that a node hands to tools.

/// Values in rows of equal length, from the bottom. Tools plot a single row as a curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet<T> {
    columns: usize,
    values: Vec<T>,
    unit: Option<&'static str>,
}

impl<T> Sheet<T> {
    /// Rows of `columns` values.
    pub fn new(columns: usize, values: Vec<T>) -> Self {
        Self { columns: columns.max(1), values, unit: None }
    }

    /// One row.
    pub fn row(values: Vec<T>) -> Self {
        Self::new(values.len(), values)
    }

    /// Names what the values are measured in, such as `"points"`, for the axes of a plot.
    #[must_use]
    pub fn with_unit(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// What the values are measured in, if that is known.
    pub fn unit(&self) -> Option<&'static str> {
        self.unit
    }

    /// The length of a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All values, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The number of whole rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }
}
