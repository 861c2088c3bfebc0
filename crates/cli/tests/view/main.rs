//! The three commands that write a web page. What a browser makes of the page is tested by `.ci/page`.

mod inspect;
mod recordings;
mod run;

use std::path::Path;
use std::process::{Command, Output};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use tempfile::TempDir;

/// A folder in which the tool is run.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path().join(name)).unwrap()
    }

    /// Each file's name and bytes.
    fn files(&self) -> std::collections::BTreeMap<String, Vec<u8>> {
        let names = self.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&name))).collect()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hitmask"));
        command.current_dir(self.path()).args(arguments);
        command
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The error of a command, which must leave every file as it was.
    fn refused(&self, arguments: &[&str]) -> String {
        let (before, output) = (self.files(), self.command(arguments).output().unwrap());
        assert_eq!(output.status.code(), Some(1));
        assert!(self.files() == before, "{arguments:?} changed a file");
        String::from_utf8(output.stderr).unwrap()
    }

    /// The JSON in one of the script elements of `out.html`.
    fn script(&self, attribute: &str) -> Value {
        let page = String::from_utf8(self.read("out.html")).unwrap();
        let text = page.split_once(attribute).unwrap().1.split_once('>').unwrap().1;
        serde_json::from_str(text.split_once("</script>").unwrap().0).unwrap()
    }

    fn embedded(&self) -> Value {
        self.script(r#"id="embedded""#)
    }

    /// The bytes of one of the recordings in `out.html`.
    fn embedded_recording(&self, place: usize) -> Vec<u8> {
        BASE64_STANDARD.decode(self.embedded()["recordings"][place]["file"].as_str().unwrap()).unwrap()
    }
}
