//! Writing to a terminal: users' text stays text, and a reader that has gone is no fault.

use std::error::Error;
use std::fmt::{self, Display, Write};
use std::io;

/// A name or a path from a user's file, shown so that it cannot move the cursor, start a line or reorder
/// the text around it.
#[derive(Clone, Copy, Debug)]
pub struct Safe<'a>(pub &'a str);

impl Display for Safe<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(self.0.len());
        for c in self.0.chars() {
            if steers_the_terminal(c) { write!(text, "{}", c.escape_default()) } else { text.write_char(c) }?;
        }
        f.pad(&text)
    }
}

/// Controls, line and paragraph separators, and the marks that set the direction of text.
fn steers_the_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes a value as one line of JSON, with all that steers a terminal as escapes.
pub fn write_json(out: &mut impl io::Write, value: &impl serde::Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?;
    // JSON itself escapes only the lowest controls. The others can stand only inside strings, where this is harmless.
    for piece in json.split_inclusive(steers_the_terminal) {
        match piece.char_indices().next_back().filter(|&(_, c)| steers_the_terminal(c)) {
            Some((end, c)) => write!(out, "{}\\u{:04x}", &piece[..end], u32::from(c)),
            None => out.write_all(piece.as_bytes()),
        }?;
    }
    writeln!(out)
}

/// Writes an error, which may have several lines, to standard error.
pub fn report(error: &dyn Error) {
    let lines: Vec<String> = error.to_string().lines().map(|line| Safe(line).to_string()).collect();
    // With standard error closed, the exit status is all that is left to tell with.
    let _ = io::Write::write_all(&mut io::stderr(), format!("error: {}\n", lines.join("\n")).as_bytes());
}

/// Writes a warning of one line to standard error.
pub fn warn(warning: &str) {
    let _ = io::Write::write_all(&mut io::stderr(), format!("warning: {}\n", Safe(warning)).as_bytes());
}

/// A number with its noun.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Whether the error only says that the reader has had enough, as `head` does.
pub fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// An output whose reader may go before the command has done its other work, such as writing a page.
pub struct Patient<W> {
    pub out: W,
    /// Whether to go on, and drop what is written, once the reader has gone.
    pub outlasts_reader: bool,
}

impl<W> Patient<W> {
    fn excuse<T>(&self, result: io::Result<T>, instead: T) -> io::Result<T> {
        result.or_else(|error| if self.outlasts_reader && is_closed_pipe(&error) { Ok(instead) } else { Err(error) })
    }
}

impl<W: io::Write> io::Write for Patient<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes);
        self.excuse(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.out.flush();
        self.excuse(flushed, ())
    }
}

#[cfg(test)]
mod tests {
    use super::Safe;

    #[test]
    fn controls_are_escaped_and_letters_are_kept() {
        assert_eq!(Safe("\u{1b}[2J\nt\u{ea}te\u{202e}").to_string(), "\\u{1b}[2J\\nt\u{ea}te\\u{202e}");
    }
}
