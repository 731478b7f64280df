//! The one error type of the crate.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

/// An [`Error::Invalid`] with a formatted message.
macro_rules! invalid {
    ($($message:tt)+) => { $crate::Error::Invalid(format!($($message)+)) };
}

/// Returns an [`Error::Invalid`] from the enclosing function, unless the condition holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err(invalid!($($message)+));
        }
    };
}

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. Each message includes its cause, so there is no `source` chain to print.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is outside its allowed range, or is NaN or infinite.
    #[error("`{name}` is {value}, but must be {allowed}")]
    #[non_exhaustive]
    OutOfRange {
        /// The setting or argument, as scene files spell it.
        name: &'static str,
        /// The refused value.
        value: String,
        /// What would have been accepted.
        allowed: String,
    },

    /// A request that makes no sense, such as a misspelt key or an unreadable image.
    #[error("{0}")]
    Invalid(String),

    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", one_line(path.display()))]
    #[non_exhaustive]
    Io {
        /// What was being done.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the operating system said.
        cause: std::io::Error,
    },

    /// The driver refused a shader.
    #[error("program `{program}` failed in {stage}:\n{log}")]
    #[non_exhaustive]
    Shader {
        /// The name given to the [`Program`](crate::render::Program), or the file of the shader.
        program: String,
        /// The vertex shader, the fragment shader or linking.
        stage: &'static str,
        /// The driver's log. Its line numbers are those of the shader's own source.
        log: String,
    },

    /// The GL driver or context is missing, or cannot do what was asked.
    #[error("{0}")]
    Driver(String),

    /// There is no display to open a window on.
    #[error("{0}")]
    NoDisplay(String),

    /// An error that came out of a node while it was updated, drawn or called by an event.
    #[error("node `{}` in frame {frame}: {cause}", one_line(node))]
    #[non_exhaustive]
    Node {
        /// The node's name; see [`Scene::set_name`](crate::Scene::set_name).
        node: String,
        /// The scene's first update, and the draw after it, are frame 0.
        frame: u64,
        /// The error that the node returned.
        cause: Box<Error>,
    },

    /// Another error, with the place where it arose.
    #[error("{place}: {cause}")]
    #[non_exhaustive]
    At {
        /// A file and line, a node or an event.
        place: String,
        /// What went wrong there.
        cause: Box<Error>,
    },
}

/// Prints the same message as `Display`, because Rust uses `Debug` for an error that `main` returns.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Display::fmt(self, f)
    }
}

impl Error {
    /// An [`Error::Invalid`] with this message.
    pub fn invalid(message: impl Display) -> Self {
        Self::Invalid(message.to_string())
    }

    /// An [`Error::OutOfRange`], for rules that a [`Limit`](crate::Limit) cannot express.
    pub fn out_of_range(name: &'static str, value: impl Display, allowed: impl Display) -> Self {
        Self::OutOfRange { name, value: value.to_string(), allowed: allowed.to_string() }
    }

    /// Puts a place in front of the message.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self::At { place: one_line(place), cause: Box::new(self) }
    }

    /// The error itself, without the node, the frame and the places in front of it. Match on this
    /// to tell one kind of error from another.
    pub fn root_cause(&self) -> &Self {
        match self {
            Self::Node { cause, .. } | Self::At { cause, .. } => cause.root_cause(),
            _ => self,
        }
    }

    /// Adds the node's name and the frame number. An error that already names a node is unchanged, so a
    /// child's error is not blamed on its parents.
    pub(crate) fn in_node(self, node: Option<&str>, frame: u64) -> Self {
        match node {
            Some(node) if !matches!(self, Self::Node { .. }) => {
                Self::Node { node: node.to_owned(), frame, cause: Box::new(self) }
            }
            _ => self,
        }
    }

    /// The key whose value was refused.
    pub(crate) fn name(&self) -> Option<&'static str> {
        if let Self::OutOfRange { name, .. } = self { Some(name) } else { None }
    }

    /// For `map_err`: turns an I/O error into one that names the file.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// Prints a warning to stderr. Unlike `eprintln!`, it does not panic if the pipe is closed.
pub(crate) fn warn(problem: impl Display) {
    let _ = writeln!(std::io::stderr(), "cocos-water: warning: {problem}");
}

/// Escapes the line breaks and other control characters in a name, so that it prints on one line.
pub(crate) fn one_line(name: impl Display) -> String {
    let mut line = String::new();
    for letter in name.to_string().chars() {
        if letter.is_control() {
            line.extend(letter.escape_debug());
        } else {
            line.push(letter);
        }
    }
    line
}
