//! The `history` and `shot` tables.

use serde_json::{Value, json};

use crate::errors::refused;
use crate::{ball, json_lines, printed, run_text};

/// A gunner who goes at step 4, his shield, and a target, all on the X axis.
fn scene(keys: &str) -> String {
    let actors =
        [ball("gunner", ""), ball("shield", "at = [2, 0, 0]\nowner = 'gunner'"), ball("target", "at = [6, 0, 0]")];
    let top = "steps = 5\ngroups = ['Player']\nhistory = { groups = ['Player'], steps = 3 }";
    let shot = "[[shot]]\nname = 'bang'\nfrom = [-1, 0, 0]\ngroups = ['Player']";
    format!("{top}\ndo = [{{ step = 4, actor = 'gunner', despawn = true }}]\n{}{shot}\n{keys}", actors.concat())
}

fn shot(keys: &str) -> Value {
    json_lines(&printed(run_text(scene(keys), &["--json"]))).remove(0)
}

#[test]
fn a_shot_prints_every_key_whether_it_hits_or_not() {
    let line = |hit: Value, distance: Value, clamped| json!({ "step": 5, "event": "shot", "name": "bang", "hit": hit, "distance": distance, "parts": [], "clamped": clamped });
    assert_eq!(shot("step = 5\nto = [7, 0, 0]\nrewind = 90"), line(json!("gunner/body"), json!(0.75), true));
    assert_eq!(shot("step = 5\nto = [1, 0, 0]"), line(Value::Null, Value::Null, false));
    let timeline = printed(run_text(scene("step = 5\nto = [7, 0, 0]\nrewind = 90"), &[]));
    assert!(timeline.contains("step 5\n  shot   bang: gunner/body at 0.750 m, clamped to the history\n"), "{timeline}");
}

#[test]
fn a_shot_passes_through_the_family_of_the_actor_that_it_ignores_even_one_that_has_gone() {
    for keys in
        ["step = 2\nignore = 'shield'", "step = 5\nignore = 'gunner'\nrewind = 2.5", "step = 5\nignore = 'gunner'"]
    {
        assert_eq!(shot(&format!("to = [9, 0, 0]\n{keys}"))["hit"], "target/body");
    }
}

#[test]
fn a_shot_with_a_radius_is_a_moving_sphere_and_may_stand_still() {
    let distance = |keys: &str| shot(&format!("step = 1\n{keys}"))["distance"].as_f64().unwrap();
    assert!((distance("to = [9, 0, 0]\nradius = 0.5") - 0.25).abs() < 1e-3);
    assert_eq!(distance("to = [-1, 0, 0]\nradius = 0.8"), 0.0);
}

#[test]
fn a_bad_shot_or_history_is_refused_before_the_first_step() {
    refused(scene("step = 1\nto = [9, 0, 0]\nrewind = -1"), &["`rewind`", "zero or more"]);
    refused(scene("step = 1\nto = [9, 0, 0]\nradius = -1"), &["`radius`", "zero or more"]);
    refused(scene("step = 1\nto = [9, 0, 0]\nignore = 'guner'"), &["did you mean \"gunner\""]);
    refused(scene("step = 1\nto = [9, 0, 0]\nrewnd = 1"), &["did you mean \"rewind\""]);
    refused(scene("step = 1\nto = [-1, 0, 0]"), &["`to`", "must go somewhere"]);
    refused(scene("step = 0\nto = [9, 0, 0]"), &["`step`"]);
    refused(scene("step = 1\nto = [3e38, 0, 0]").replace("[-1, 0, 0]", "[-3e38, 0, 0]"), &["this shot", "not finite"]);
    refused("steps = 1\ngroups = ['A']\nhistory = { groups = ['B'], steps = 3 }", &["line 3", "unknown group"]);
    refused("steps = 1\ngroups = ['A']\nhistory = { groups = ['A'] }", &["`steps` is missing"]);
}
