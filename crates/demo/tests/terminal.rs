//! The demo as a user runs it, with no window.

use std::process::{Command, Output};

fn demo(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitmask-demo"));
    command.args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn printed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success() && stderr.is_empty(), "{status}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[test]
fn the_script_plays_each_task_in_order_and_prints_the_mask_that_caused_it() {
    let text = printed(&mut demo(&["--headless"]));
    let mut lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    for (change, cause) in [
        ("Playing the script", "because --headless was given."),
        ("player stands on the ground", "entered 0b0000_0010 Ground"),
        ("player steps on the plate", "entered 0b0000_1000 GroundTrigger"),
        ("player steps off the plate", "exited 0b0000_1000 GroundTrigger"),
        ("player meets an obstacle", "entered 0b0000_0100 Obstacle"),
        ("player reaches the lever", "entered 0b0001_0000 LeverTrigger"),
        ("lever is pulled", "touching 0b0000_0001 PlayerDynamic"),
        ("player bumps a monster", "entered 0b0100_0000 MonsterDynamic"),
        ("s fire plant idle -> hit", "entered 0b0010_0000 PlayerSkill"),
        ("s fire plant hit -> recovering", "time up"),
        ("s fire plant recovering -> idle", "time up"),
        ("s fire plant idle -> dead", "entered 0b0010_0000 PlayerSkill"),
    ] {
        assert!(lines.any(|line| line.contains(change) && line.contains(cause)), "no {change:?} in its place:\n{text}");
    }
}

#[test]
fn the_script_is_the_same_on_every_run() {
    assert_eq!(printed(&mut demo(&["--headless"])), printed(&mut demo(&["--headless"])));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_or_a_dead_one_it_plays_the_script_and_says_why() {
    let none = printed(&mut demo(&[]));
    assert!(none.contains("because there is no display") && none.contains("-> dead"), "{none}");
    // Neither names anything that could be connected to.
    let folder = tempfile::tempdir().unwrap();
    for (variable, value) in [("DISPLAY", "dead".into()), ("WAYLAND_DISPLAY", folder.path().join("dead"))] {
        let dead = printed(demo(&[]).env(variable, value));
        assert!(dead.contains("because no window would open") && dead.contains("-> dead"), "{dead}");
    }
}

#[test]
fn a_model_of_the_users_takes_the_soldiers_place() {
    let text =
        printed(&mut demo(&["--headless", "--model", concat!(env!("CARGO_MANIFEST_DIR"), "/assets/soldier.glb")]));
    assert!(text.contains("Its parts: 15, as authored. It plays the clip \"Walk\"."), "{text}");
}

#[test]
#[ignore = "needs the public models in ../shared"]
fn a_skinned_model_with_no_proxies_is_fitted_and_a_huge_one_is_scaled() {
    let fox = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/models/public/khronos-fox/Fox.gltf");
    let text = printed(&mut demo(&["--headless", "--model", fox]));
    assert!(text.contains("fitted to its skin") && text.contains("scaled to 2.2 m"), "{text}");
}

#[test]
fn a_model_that_cannot_be_read_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cut.glb"), &include_bytes!("../assets/soldier.glb")[..500]).unwrap();
    for name in ["cut.glb", "missing.glb"] {
        let Output { status, stdout, stderr } = demo(&["--model", name]).current_dir(&folder).output().unwrap();
        assert_eq!((status.code(), stdout.len()), (Some(1), 0));
        assert!(String::from_utf8_lossy(&stderr).starts_with(&format!("error: {name}")));
    }
}
