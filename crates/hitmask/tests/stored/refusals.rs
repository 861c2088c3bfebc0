//! Bad data is an error that names its cause.

use hitmask::{Contact, MoveProgress};

use crate::*;

#[track_caller]
fn refused<T: Stored>(text: &str, cause: &str) {
    let message = load::<T>(text).unwrap_err();
    assert!(message.contains(cause), "{text} gave: {message}");
}

/// A move of one second, whose one window has these keys.
fn window(keys: &str) -> String {
    format!("{{ duration = 1, windows = [{{ {keys} }}] }}")
}

/// A valid hit with this key added or replaced.
fn hit(key: &str, value: &str) -> String {
    let handle = "{ index = 0, generation = 1 }";
    let handles = ["weapon.actor", "attacker", "owner", "victim", "volume"].map(|key| (key, handle));
    let keys = handles.into_iter().chain([("damage", "1"), ("outcome", "'hurt'"), ("time", "0")]);
    let keys: String = keys.filter(|it| it.0 != key).map(|(key, value)| format!("{key} = {value}, ")).collect();
    format!("{{ {keys}{key} = {value} }}")
}

#[test]
fn groups_and_handles_that_cannot_exist_are_refused() {
    refused::<Groups>("[0, 64]", "no group at bit 64");
    refused::<ActorId>("{ index = 3, generation = 0 }", "generation must be 1 or more");
    refused::<VolumeId>("{ index = 3, generation = 0 }", "generation must be 1 or more");
    refused::<NodeId>("65535", "a node's index must be below 65535");
}

#[test]
fn a_bad_hit_state_is_refused() {
    for (keys, cause) in [
        ("health = nan", "the health must be finite and above zero, but is NaN"),
        ("full_health = inf", "the health must be finite and above zero, but is inf"),
        ("health = 101, full_health = 100", "no more than the full health, but is 101"),
        ("health = 0, full_health = 100", "above zero for the living, but is 0"),
        ("health = nan, full_health = 100", "above zero for the living, but is NaN"),
        ("health = 5, dead = true", "zero for the dead, but is 5"),
        ("stun = -1", "the stun must be finite and not negative, but is -1"),
        ("recovery = inf", "the recovery must be finite"),
        ("stun_left = nan", "`stun_left` must be finite and not negative, but is NaN"),
        ("recovery_left = -1", "`recovery_left` must be finite and not negative"),
        ("invulnerable_for = -1", "`invulnerable_for` must be finite and not negative"),
    ] {
        refused::<HitState>(&format!("{{ {keys} }}"), cause);
    }
}

#[test]
fn a_bad_attack_is_refused() {
    refused::<Attack>("{}", "missing field `damage`");
    refused::<Damage>("{ amount = -1 }", "the damage must be finite and not negative, but is -1");
    refused::<Damage>("{ amount = 1, stunning_for = nan }", "the stun must be finite");
    refused::<Damage>("{ amount = 1, stunning_for = 1, without_stun = true }", "cannot be both");
    refused::<Attack>("{ damage.amount = 1, rehit_every = 0 }", "the re-hit interval must be");
    refused::<Attack>("{ damage.amount = 1, interruptible = -1 }", "the time for a trade must be");
    refused::<Attack>("{ damage.amount = 1, from_point = [0, inf, 0] }", "comes from is not finite");
}

#[test]
fn a_bad_move_is_refused() {
    let span =
        |start, end| window(&format!("start = {start}, end = {end}, strikes = [{{ attack.damage.amount = 1 }}]"));
    refused::<Move>("{ duration = -1 }", "a move's duration must be");
    refused::<Move>(&span(-0.5, 0.25), "the start of a move's window must be");
    refused::<Move>(&span(0.5, 0.25), "not before its start, but is 0.25");
    refused::<Move>(&span(0.5, 1.5), "within the move's duration, but is 1.5");
    refused::<Move>(&window("start = 0, end = 1, strikes = []"), "at least one strike");
}

#[test]
fn a_bad_victim_is_refused() {
    refused::<Victim>("{ parts.Head.multiplier = -2 }", "a part's multiplier must be");
    refused::<PartRule>("{ blocks = true, multiplier = 0.5 }", "blocks cannot have a multiplier");
    let rule = "{ volume = { index = 4, generation = 1 }, rule = {} }";
    refused::<Victim>(&format!("{{ volumes = [{rule}, {rule}] }}"), "two rules for volume 4v1");
}

#[test]
fn a_bad_hit_is_refused() {
    for (key, value, cause) in [
        ("damage", "-1", "a hit's damage must be"),
        ("absorbed", "nan", "a hit's absorbed damage must be"),
        ("stun", "inf", "a hit's stun must be"),
        ("time", "nan", "a hit's time must be"),
        ("outcome", "'grazed'", "unknown variant `grazed`"),
        ("weapon_velocity", "[nan, 0, 0]", "weapon velocity is not finite"),
        ("victim_move", "{ time = -1 }", "the time into a move must be"),
        ("bone_pose", "{ translation = [0, 0, 0], rotation = [0, 0, 0, 0] }", "rotation has length zero"),
        ("contact", "{ point = [nan, 0, 0], normal = [0, 1, 0] }", "a contact's point is not finite"),
        ("contact", "{ point = [0, 0, 0], normal = [0, inf, 0] }", "a contact's normal is not finite"),
        ("contact", "{ point = [0, 0, 0], normal = [0, 1, 0], depth = -1 }", "a contact's depth must be"),
        ("contact", "{ point = [0, 0, 0], normal = [0, 1, 0], triangle = 4294967295 }", "triangle must be below"),
    ] {
        refused::<Hit>(&hit(key, value), cause);
    }
}

#[test]
fn a_misspelt_key_is_refused_at_every_level() {
    let (misspelt, cause) = ("{ typo = 1 }", "unknown field `typo`");
    let types = [
        refused::<ActorId>,
        refused::<VolumeId>,
        refused::<Contact>,
        refused::<HitState>,
        refused::<Damage>,
        refused::<Attack>,
        refused::<Move>,
        refused::<MoveProgress>,
        refused::<PartRule>,
        refused::<Victim>,
        refused::<Hit>,
    ];
    types.into_iter().for_each(|refused| refused(misspelt, cause));
    refused::<Move>(&window("typo = 1"), cause);
    refused::<Move>(&window("strikes = [{ typo = 1 }]"), cause);
    refused::<Victim>("{ volumes = [{ typo = 1 }] }", cause);
    refused::<Hit>(&hit("bone_pose", misspelt), cause);
}

#[test]
fn a_value_that_would_not_load_is_not_saved() {
    let error = serde_json::to_string(&Attack::new(1.0).rehit_every(f32::NAN)).unwrap_err();
    assert_eq!(error.to_string(), "the re-hit interval must be finite and at least 0.001, but is NaN");
}

#[test]
fn binary_data_of_a_later_version_is_refused() {
    let mut bytes = bincode::serialize(&Attack::new(1.0)).unwrap();
    bytes[0] = 3;
    let error = bincode::deserialize::<Attack>(&bytes).unwrap_err();
    assert_eq!(error.to_string(), "the data has format version 3, but this release reads up to version 2");
}
