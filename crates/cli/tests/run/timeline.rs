//! What is printed, and where it goes.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{ZONE, ball, command, json_lines, printed, run_text};

#[test]
fn the_manuals_scene_prints_the_manuals_timeline() {
    let Ok(page) = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/scenes.md")) else {
        return println!("skipped: the manual is not beside this package");
    };
    let page = page.replace('\r', "");
    let block = |kind: &str| page.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(printed(run_text(block("toml"), &[])), block("text"));
    assert_eq!(printed(run_text(block("toml"), &["--inline"])), block("text"));
    let json = printed(run_text(block("toml"), &["--json"]));
    assert!(block("json").lines().all(|line| json.contains(line)), "{json}");
}

#[test]
fn names_cannot_steer_the_terminal_and_come_back_whole_from_json() {
    let scene = format!("steps = 1{ZONE}{}", ball(r#"\u001b[2J\n\"x"#, ""));
    let timeline = printed(run_text(&scene, &[]));
    assert!(timeline.contains(r#"\u{1b}[2J\n"x/body"#) && !timeline.contains('\u{1b}'), "{timeline}");
    assert_eq!(json_lines(&printed(run_text(&scene, &["--json"])))[2]["actor"], "\u{1b}[2J\n\"x");
    for bad in [scene + "oops = 1", "steps = \u{1b}[2J".to_owned()] {
        let output = run_text(bad, &[]);
        assert!(!output.status.success() && !output.stderr.contains(&0x1b));
    }
}

#[test]
fn a_reader_that_closes_the_pipe_ends_the_run_quietly() {
    let cues = (1..5000).map(|step| format!("{{ step = {step}, actor = 'p', enabled = {} }},\n", step % 2 == 1));
    let scene = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&scene, format!("steps = 5000\ndo = [{}]{ZONE}{}", String::from_iter(cues), ball("p", ""))).unwrap();
    for flags in [&[][..], &["--json"]] {
        let mut child =
            command(scene.path()).args(flags).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
    }
}

#[test]
fn json_escapes_all_that_can_steer_a_terminal_and_keeps_the_name() {
    let scene = format!("steps = 1{ZONE}{}", ball(r"é\u0085\u202e\u007f\u009b\u2028\u001b", ""));
    let text = printed(run_text(scene, &["--json"]));
    assert!(text.chars().all(|c| matches!(c, ' '..='~' | 'é' | '\n')), "{text:?}");
    assert_eq!(crate::json_lines(&text).last().unwrap()["actor"], "é\u{85}\u{202e}\u{7f}\u{9b}\u{2028}\u{1b}");
}
