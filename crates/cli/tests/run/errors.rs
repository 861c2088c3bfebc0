//! A bad scene prints nothing, and its error says where and why.

use crate::{ZONE, ball, command, run_text};

#[track_caller]
pub fn refused(scene: impl AsRef<[u8]>, words: &[&str]) {
    let output = run_text(scene, &["--json"]);
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{error}");
    assert!(error.len() < 1000, "an error of {} bytes", error.len());
    assert!(words.iter().chain(&["scene.toml"]).all(|word| error.contains(word)), "wanted {words:?} in: {error}");
}

/// A scene whose first step has a touch, with these `do`s on its second line.
pub fn with_cues(cues: &str) -> String {
    format!("steps = 9\ndo = [{cues}]{ZONE}{}{}", ball("hero", ""), ball("late", "spawn = 5"))
}

pub fn with_volume(keys: &str) -> String {
    format!("steps = 1\ngroups = ['Player']\n[[actor]]\nname = 'hero'\n[[actor.volume]]\nname = 'head'\n{keys}")
}

#[test]
fn an_unknown_key_is_named_with_its_line_and_a_near_match() {
    refused("steps = 1\ngroups = []\ngravty = [0, 0, 0]", &["line 3", "\"gravty\"", "did you mean \"gravity\""]);
    refused(with_volume("groups = []\nshpere = 1"), &["line 8", "hero", "head", "did you mean \"sphere\""]);
    refused(with_cues("{ step = 2, actor = 'hero', mve = [0, 0, 0] }"), &["line 2", "did you mean \"move\""]);
}

#[test]
fn an_unknown_name_is_named_with_its_line_and_a_near_match() {
    refused(with_volume("groups = [\n'player']\nsphere = 1"), &["line 8", "\"player\"", "did you mean \"Player\""]);
    refused(with_cues("{ step = 2, actor = 'hreo', despawn = true }"), &["line 2", "did you mean \"hero\""]);
    refused(with_cues("{ step = 2, actor = 'hero', volume = 'bdy', sphere = 1 }"), &["did you mean \"body\""]);
    refused(with_cues("{ step = 2, report = [['Zone', 'Foe']] }"), &["\"Foe\"", "\"Zone\", \"Player\""]);
    refused(format!("steps = 1{ZONE}{}", ball("p", "owner = 'zon'")), &["line 10", "did you mean \"zone\""]);
    refused(format!("steps = 1{ZONE}{}", ball("p", "body = 'static'")), &["\"static\"", "\"fixed\""]);
}

#[test]
fn a_bad_value_names_its_actor_and_volume() {
    let values = [
        ("sphere = -1", "negative"),
        ("sphere = 1e19\nsolid = true", "over the limit"),
        ("sphere = nan", "finite"),
        ("sphere = 1e39", "finite"),
        ("sphere = '1'", "a number"),
        ("box = [1, 1]", "list of 3"),
        ("half_space = [0, 0, 0]", "length zero"),
        ("sphere = 1\nat = [0, inf, 0]", "finite"),
        ("sphere = 1\nsolid = 1", "true or false"),
        ("sphere = 1\nbox = [1, 1, 1]", "one shape"),
        ("sphere = 1\nscale = 2", "`model`"),
        ("", "needs one of"),
    ];
    for (keys, cause) in values {
        refused(with_volume(&format!("groups = []\n{keys}")), &["actor \"hero\"", "volume \"head\"", cause]);
    }
    refused(with_cues("{ step = 8, actor = 'hero', sphere = -1 }"), &["actor \"hero\"", "volume \"body\"", "negative"]);
    refused(format!("steps = 1{ZONE}velocity = [1, 0, 0]"), &["actor \"zone\"", "fixed"]);
}

#[test]
fn bad_top_level_values_are_refused() {
    refused("groups = []", &["`steps` is missing"]);
    refused("steps = 1", &["`groups` is missing"]);
    refused("groups = []\nsteps = 1.5", &["line 2", "whole number"]);
    refused("groups = []\nsteps = 1\ndt = -0.1", &["line 3", "negative"]);
    refused("groups = []\nsteps = 1\npoll_every = 0", &["line 3", "from 1"]);
    refused("groups = ['A']\nsteps = 1\nreport = ['A', 'A']", &["line 3", "list of 2"]);
    refused("groups = []\nsteps = 1\n[actor]\nname = 'p'", &["line 3", "[["]);
    let groups: Vec<_> = (0..65).map(|bit| format!("'G{bit}'")).collect();
    refused(format!("steps = 1\ngroups = [{}]", groups.join(", ")), &["G64", "64 groups"]);
}

#[test]
fn a_name_cannot_be_given_twice() {
    refused("steps = 1\ngroups = ['A', 'A']", &["\"A\"", "twice"]);
    refused(format!("steps = 1{ZONE}{}", ball("zone", "")), &["line 9", "\"zone\"", "same name"]);
    refused(with_volume("groups = []\nsphere = 1\n[[actor.volume]]\nname = 'head'"), &["line 10", "same name"]);
}

#[test]
fn owners_cannot_form_a_circle() {
    refused(format!("steps = 1{ZONE}owner = 'zone'"), &["\"zone\" would be its own owner"]);
    let actors = [ball("tail", "owner = 'a'"), ball("a", "owner = 'b'"), ball("b", "owner = 'a'")];
    refused(format!("steps = 1{ZONE}{}", actors.concat()), &["its own owner"]);
}

#[test]
fn a_do_outside_its_actors_life_is_refused_before_anything_is_printed() {
    refused(with_cues("{ step = 4, actor = 'late', enabled = true }"), &["\"late\"", "step 4", "spawns at step 5"]);
    for step in [3, 4] {
        let cues =
            format!("{{ step = 3, actor = 'hero', despawn = true }},\n{{ step = {step}, actor = 'hero', sphere = 1 }}");
        refused(with_cues(&cues), &["line 3", "\"hero\"", "despawn at step 3"]);
    }
}

#[test]
fn a_do_with_no_clear_meaning_is_refused() {
    refused(with_cues("{ step = 2, actor = 'hero' }"), &["does nothing"]);
    refused(with_cues("{ step = 0, report = [] }"), &["from 1"]);
    refused(with_cues("{ step = 2, move = [0, 0, 0] }"), &["no `actor`"]);
    refused(with_cues("{ step = 2, actor = 'hero', teleport = true }"), &["needs a `move`"]);
    refused(with_cues("{ step = 2, actor = 'hero', volume = 'body', despawn = true }"), &["whole actor"]);
}

#[test]
fn a_file_that_is_no_scene_is_refused() {
    refused("steps = 1\ngroups = [", &["line 2"]);
    refused([0xff, 0xfe, b's', 0], &["UTF-8"]);
    let output = command("no-such-scene.toml".as_ref()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no-such-scene.toml"));
}

#[test]
fn a_character_that_was_pasted_from_a_web_page_is_named() {
    let space = "a no-break space (U+00A0)";
    refused("groups = []\nsteps\u{a0}= 1", &["line 2", "column 6", space, "plain space"]);
    refused("groups = []\nsteps =\u{a0}1", &["line 2", "column 8", space]);
    refused("groups = []\nsteps = 1\n\u{a0}\n", &["line 3", space]);
    refused("steps = 1\ngroups = [\n\u{a0}\u{a0}'A',\n]", &["line 3", "column 1", space]);
    refused("steps = 1\ngroups = [\u{201c}A\u{201d}]", &["a curly quote (U+201C)"]);
    refused("steps = 1\ngroups = []\ngravity = [0, \u{2212}9, 0]", &["a typographic minus (U+2212)"]);
    refused("steps = 1\ngroups = ['A B']\nreport = [['A B', 'A\u{a0}B']]", &["unknown group", space]);
    refused("steps = 1\ngroups = ['A\u{a0}B']\nreport = [['A B', 'A B']]", &["did you mean", space]);
    refused(with_volume("groups = []\nmodel = 'my\u{a0}hero.glb'"), &["cannot read", space]);
}

#[test]
fn such_a_character_in_quotes_or_in_a_comment_is_not_blamed() {
    let output = run_text("# a\u{a0}note\ngroups = ['A\u{a0}B' 'C']\nsteps = 1", &[]);
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(error.contains("line 2") && !error.contains("U+00A0"), "{error}");
}
