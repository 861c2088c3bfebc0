//! The limits on names and lists, and errors that stay short however long the file is.

use crate::errors::{refused, with_cues, with_volume};
use crate::{ZONE, ball, touches};

/// The zone, and an actor with this many volumes inside it, each of which gets this many `do`s with these keys.
fn crowded(volumes: usize, cues: usize, keys: &str) -> String {
    let cues = format!("{{ step = 2, actor = 'many', {keys} }},").repeat(cues);
    let volume = |index| format!("{{ name = 'v{index}', groups = ['Player'], sphere = 0.1 }},");
    let volumes: String = (0..volumes).map(volume).collect();
    format!("steps = 2\ndo = [{cues}]{ZONE}[[actor]]\nname = 'many'\nvolume = [{volumes}]")
}

#[test]
fn a_name_has_from_one_to_1024_bytes() {
    let longest = "é".repeat(512);
    assert_eq!(touches(&format!("steps = 1{ZONE}{}", ball(&longest, ""))), [format!("1 found zone {longest}")]);
    for (name, cause) in [(String::new(), "cannot be empty"), (longest + "x", "1025 bytes is over the limit of 1024")] {
        refused(format!("steps = 1{ZONE}{}", ball(&name, "")), &["line 9", "`name`", cause]);
        refused(format!("steps = 1\ngroups = ['{name}']"), &["line 2", "`groups`", cause]);
        refused(with_volume("groups = []\nsphere = 1").replace("head", &name), &["line 6", "\"hero\"", cause]);
        refused(with_cues(&format!("{{ step = 1, actor = '{name}', despawn = true }}")), &["`actor`", cause]);
    }
}

#[test]
fn a_path_has_from_one_to_4096_bytes() {
    refused(with_volume("groups = []\nmodel = ''"), &["`model`", "cannot be empty"]);
    refused(with_volume(&format!("groups = []\nmodel = '{}'", "m".repeat(4097))), &["limit of 4096"]);
}

#[test]
fn a_list_has_at_most_65536_items() {
    let scene = |count| format!("steps = 1\npass_through = [{}]{ZONE}", "['Zone', 'Zone'],".repeat(count));
    assert_eq!(touches(&(scene(65_536) + &ball("hero", ""))), ["1 found hero zone"]);
    refused(scene(65_537), &["line 2", "a list of 65537 is over the limit of 65536"]);
    refused(with_volume(&format!("groups = []\nbox = [{}]", "1,".repeat(100_000))), &["found a list of 100000"]);
}

#[test]
fn the_dos_change_at_most_ten_million_volumes_and_one_that_names_its_volume_counts_once() {
    refused(crowded(4000, 4000, "enabled = false"), &["line 2", "\"many\"", "limit of 10000000", "all 4000"]);
    let lost = |scene: String| touches(&scene).iter().filter(|line| line.contains("disabled")).count();
    assert_eq!(lost(crowded(4000, 4000, "volume = 'v3999', enabled = false")), 1);
    assert_eq!(lost(crowded(4000, 4000, "move = [0, 0, 0]")), 0);
    assert_eq!(lost(crowded(4000, 3, "enabled = false")), 4000);
}

#[test]
fn an_error_quotes_a_short_piece_of_a_long_key_value_or_line() {
    let long = "7".repeat(300_000);
    refused(format!("k{long} = 1"), &["unknown key \"k777", "...\""]);
    refused(format!("steps = '{long}'"), &["the text \"777", "...\""]);
    refused(format!("steps = {long}.5"), &["found 777"]);
    refused(format!("steps = 1\ngroups = ['é{long}' oops '{long}']"), &["line 2", "column 300015", "77' oops '77"]);
}
