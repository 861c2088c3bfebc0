//! What scenes mean where their keys meet.

use crate::{ZONE, ball, printed, run_text, touches};

fn with_ball(top: &str, keys: &str) -> String {
    format!("{top}{ZONE}{}", ball("p", keys))
}

#[test]
fn an_owner_may_be_listed_and_spawned_after_what_it_owns() {
    let actors = [ball("arrow", "at = [5, 0, 0]\nowner = 'archer'"), ball("archer", "at = [5, 0, 0]\nspawn = 2")];
    let stranger = ball("stranger", "at = [5, 0.1, 0]\nspawn = 3");
    let mut seen = touches(&format!("steps = 3{ZONE}{}{stranger}", actors.concat()));
    seen.sort();
    assert_eq!(seen, ["3 found archer stranger", "3 found arrow stranger"]);
}

#[test]
fn a_chain_of_owners_is_one_family_even_after_its_top_is_despawned() {
    let family = [
        ("arrow", "owner = 'bow'\nspawn = 3"),
        ("bow", "owner = 'archer'"),
        ("archer", ""),
        ("shield", "owner = 'archer'\nspawn = 4"),
        ("wolf", "owner = 'witch'\nspawn = 5"),
    ];
    let actors = family.map(|(name, keys)| ball(name, &format!("at = [5, 0, 0]\n{keys}"))).concat();
    let top = "steps = 5\ndo = [{ step = 2, actor = 'archer', despawn = true }]";
    let mut seen = touches(&format!("{top}{ZONE}{actors}[[actor]]\nname = 'witch'"));
    seen.sort();
    assert_eq!(seen, ["5 found arrow wolf", "5 found bow wolf", "5 found shield wolf"]);
}

#[test]
fn a_move_overrides_a_kinematic_velocity_in_that_step_only() {
    let top = "steps = 4\ndt = 1\ndo = [{ step = 2, actor = 'p', move = [-4, 0, 0] }]";
    assert_eq!(touches(&with_ball(top, "at = [-20, 0, 0]\nvelocity = [2, 0, 0]")), ["4 found p zone"]);
}

#[test]
fn turns_alone_leave_a_kinematic_velocity_to_act_once() {
    let turns = "{ step = 2, actor = 'p', turn = [0, 90, 0] }, { step = 2, actor = 'p', turn = [0, 45, 0] }";
    let scene = with_ball(&format!("steps = 3\ndt = 1\ndo = [{turns}]"), "at = [-6, 0, 0]\nvelocity = [2, 0, 0]");
    assert_eq!(touches(&scene), ["3 found p zone"]);
}

#[test]
fn a_move_alone_keeps_the_rotation_and_a_turn_alone_the_position() {
    let top =
        "steps = 3\ndo = [{ step = 2, actor = 'p', move = [0, 3, 0] }, { step = 3, actor = 'p', turn = [0, 0, 0] }]";
    let arm = "volume = [{ name = 'hand', groups = ['Player'], sphere = 0.1, at = [3, 0, 0] }]";
    let scene = format!("{top}{ZONE}[[actor]]\nname = 'p'\nat = [0, 9, 0]\nturn = [0, 0, -90]\n{arm}");
    assert_eq!(touches(&scene), ["2 found p zone", "3 separated p zone"]);
}

#[test]
fn several_moves_in_a_step_sweep_from_the_last_teleport_to_the_last_pose() {
    let play = |first: &str, second: &str| {
        let cues = format!("{{ step = 2, actor = 'p', {first} }}, {{ step = 2, actor = 'p', {second} }}");
        touches(&with_ball(&format!("steps = 2\ndo = [{cues}]"), "at = [-5, 0, 0]"))
    };
    assert!(play("move = [5, 0, 0]", "move = [-5, 5, 0]").is_empty());
    assert!(play("move = [5, 0, 0]", "move = [6, 0, 0], teleport = true").is_empty());
    assert!(play("move = [5, 0, 0], teleport = true", "move = [6, 0, 0]").is_empty());
    let crossing = ["2 found p zone", "2 separated p zone"];
    assert_eq!(play("move = [0, 5, 0], teleport = true", "move = [0, -5, 0]"), crossing);
}

#[test]
fn a_despawn_comes_after_the_other_effects_of_its_do() {
    let cue = "{ step = 2, actor = 'p', despawn = true, move = [9, 0, 0], enabled = false, sphere = 2, report = [] }";
    assert_eq!(touches(&with_ball(&format!("steps = 3\ndo = [{cue}]"), "")), ["1 found p zone", "2 removed p zone"]);
}

#[test]
fn a_do_acts_on_an_actor_that_spawns_in_its_step() {
    let top = "steps = 2\ndo = [{ step = 2, actor = 'p', move = [5, 0, 0] }]";
    assert_eq!(touches(&with_ball(top, "at = [-5, 0, 0]\nspawn = 2")), ["2 found p zone", "2 separated p zone"]);
}

#[test]
fn steps_may_be_listed_in_any_order_and_past_the_end() {
    let cues =
        [(9, 0), (3, 5), (2, 0)].map(|(step, x)| format!("{{ step = {step}, actor = 'p', move = [{x}, 0, 0] }}"));
    let scene = with_ball(&format!("steps = 3\ndo = [{}]", cues.join(", ")), "at = [5, 0, 0]");
    assert_eq!(touches(&(scene + &ball("late", "spawn = 9"))), ["2 found p zone", "3 separated p zone"]);
}

#[test]
fn with_a_dt_of_zero_edits_apply_and_nothing_moves_by_itself() {
    let top = "steps = 90\ndt = 0\ndo = [{ step = 80, actor = 'p', move = [0, 0, 0] }]";
    for body in ["dynamic", "kinematic"] {
        let keys = format!("body = '{body}'\nat = [0, 1.3, 0]\nvelocity = [0, -9, 0]");
        assert_eq!(touches(&with_ball(top, &keys)), ["80 found p zone"]);
    }
}

#[test]
fn any_number_may_be_written_with_a_point() {
    let top = "steps = 3.0\npoll_every = 2.0\ndo = [{ step = 3.0, actor = 'p', despawn = true }]";
    assert_eq!(touches(&with_ball(top, "spawn = 2.0")), ["2 found p zone", "3 removed p zone"]);
}

#[test]
fn a_scene_with_a_bom_and_crlf_reads_the_same() {
    let scene = with_ball("steps = 1", "");
    let windows = format!("\u{feff}{}", scene.replace('\n', "\r\n"));
    assert_eq!(printed(run_text(windows, &[])), printed(run_text(scene, &[])));
}
