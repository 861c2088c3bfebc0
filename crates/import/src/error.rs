//! Why a model did not load.

use std::fmt;

/// A model that could not be imported, with every fault that was found in it.
///
/// It displays as one line for each fault, and each line names the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ImportError {
    file: String,
    problems: Vec<Problem>,
}

impl ImportError {
    pub(crate) fn new(file: &str, problems: Vec<Problem>) -> Self {
        Self { file: file.to_owned(), problems }
    }

    /// The path or name that the model was loaded by.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The faults: at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = printable(&self.file);
        let lines: Vec<_> = self.problems.iter().map(|problem| format!("{file}: {problem}")).collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The sort of fault that a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The file or one of its buffers could not be read.
    Unreadable,
    /// A format, version, extension or buffer location that is not supported.
    Unsupported,
    /// The data breaks the rules of its format.
    Malformed,
    /// The model is beyond one of the [`limits`](crate::limits).
    OverLimit,
    /// A proxy breaks the rules for proxies.
    Proxy,
    /// The [`Importer`](crate::Importer) was given a bad option.
    BadOption,
}

/// One fault in a model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    kind: ProblemKind,
    node: Option<String>,
    offset: Option<usize>,
    message: String,
}

impl Problem {
    pub(crate) fn new(kind: ProblemKind, message: impl fmt::Display) -> Self {
        Self { kind, node: None, offset: None, message: printable(&message.to_string()) }
    }

    pub(crate) fn malformed(message: impl fmt::Display) -> Self {
        Self::new(ProblemKind::Malformed, message)
    }

    pub(crate) fn over_limit(what: &str, limit: impl fmt::Display) -> Self {
        Self::new(ProblemKind::OverLimit, format_args!("{what} is over the limit of {limit}"))
    }

    pub(crate) fn in_node(mut self, name: &str) -> Self {
        self.node.get_or_insert_with(|| name.to_owned());
        self
    }

    #[cfg(any(feature = "aseprite", feature = "gltf", feature = "nif"))]
    pub(crate) fn at_byte(mut self, offset: usize) -> Self {
        self.offset.get_or_insert(offset);
        self
    }

    /// What sort of fault it is.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// The name of the node at fault, where there is one.
    pub fn node(&self) -> Option<&str> {
        self.node.as_deref()
    }

    /// How many bytes into the file the fault lies, where that is known.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(offset) = self.offset {
            write!(f, "byte {offset}: ")?;
        }
        if let Some(node) = &self.node {
            write!(f, "node {}: ", Quoted(node))?;
        }
        f.write_str(&self.message)
    }
}

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

/// A name from a file, as a message shows it: quoted, escaped, and cut short if it is absurdly long.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(200) {
            Some((end, _)) => write!(f, "{:?}...", &self.0[..end]),
            None => write!(f, "{:?}", self.0),
        }
    }
}

/// Escapes whatever a terminal would act on.
fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
