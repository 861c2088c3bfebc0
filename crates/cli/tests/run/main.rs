//! `hitmask run`, as a user runs it.

mod corners;
mod errors;
mod limits;
mod models;
mod shots;
mod stored;
mod timeline;
mod zones;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// Two whitelisted groups and a box at the origin, after a test's own top-level keys.
const ZONE: &str = r#"
groups = ["Zone", "Player"]
report = [["Zone", "Player"], ["Player", "Player"]]
[[actor]]
name = "zone"
body = "fixed"
volume = [{ name = "area", groups = ["Zone"], box = [1, 1, 1] }]
"#;

/// A small swept sphere with these keys.
fn ball(name: &str, keys: &str) -> String {
    let volume = r#"volume = [{ name = "body", groups = ["Player"], sphere = 0.25, swept = true }]"#;
    format!("[[actor]]\nname = \"{name}\"\n{keys}\n{volume}\n")
}

fn command(scene: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitmask"));
    command.arg("run").arg(scene);
    command
}

fn run_text(text: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    command(&path).args(flags).output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A scene's events as `step kind a b`, with the sides sorted and the reason as the kind of a `lost`.
fn touches(scene: &str) -> Vec<String> {
    let lines = json_lines(&printed(run_text(scene, &["--json"])));
    let brief = |line: &Value| {
        let mut sides = [line["a"].as_str()?, line["b"].as_str()?].map(|side| side.split('/').next().unwrap());
        sides.sort_unstable();
        Some(format!("{} {} {}", line["step"], line["reason"].as_str().unwrap_or("found"), sides.join(" ")))
    };
    lines.iter().filter_map(brief).collect()
}
