//! Aseprite files as frame data.

use hitmask_import::{Importer, ProblemKind, Sprite, WarningKind};
use hitmask_physics::{Actor, BoxKind, FrameRate, HitWorld, Query, ShapeView, Vec2};

use crate::MODEL;
use crate::aseprite_writer::{Aseprite, GROUP, TILE_MAP};

fn load(file: &Aseprite) -> Sprite {
    Importer::new().load_sprite_bytes("test.aseprite", &file.bytes()).unwrap()
}

/// Each box's kind, and its left, bottom, right and top.
fn boxes(sprite: &Sprite, frame: usize) -> Vec<(BoxKind, [f32; 4])> {
    let sides = |it: &hitmask_physics::FrameBox| {
        let (ShapeView::Rectangle { half_sides: half }, at) = (it.shape.view(), it.pose.translation) else {
            panic!("{it:?}")
        };
        (it.kind, [at.x - half.x, at.y - half.y, at.x + half.x, at.y + half.y])
    };
    sprite.frames()[frame].boxes.iter().map(sides).collect()
}

/// It has a slice, a layer of boxes with a link, a layer of tiles and a tag.
fn boxer() -> Aseprite {
    let file = Aseprite::new([32, 32], &[50, 17, 100]).slice("Body", &[(0, [12, 8, 8, 24])], Some([4, 0]));
    let file =
        file.layer("Hitbox", [0; 3]).layer("push", [0, TILE_MAP, 0]).tile_set([4, 8]).tiles([1, 0], [12, 24], &["##"]);
    file.cel([0, 1], [20, 12], &["####", "####"]).link([0, 2], 1).tag("jab", [0, 2], 0, 0)
}

#[test]
fn a_name_says_what_a_slice_is_for_in_any_case_and_one_that_says_nothing_is_a_hurtbox() {
    use BoxKind::*;
    let names = [
        (
            Hit,
            &["hit", "HIT", "Hitbox", "hit2", "sword_hit", "SwordHitBox", "Hit Box 1", "hitboxes", "hit (not hurt)"][..],
        ),
        (Push, &["push", "Push-box", "PUSHBOX"]),
        (Hurt, &["hurt", "HurtBox head", "Slice 1", "", "white", "hitch", "pushchair", "t\u{ea}te"]),
    ];
    for (kind, name) in names.into_iter().flat_map(|(kind, names)| names.iter().map(move |name| (kind, name))) {
        let sprite = load(&Aseprite::new([8, 8], &[100]).slice(name, &[(0, [0, 0, 1, 1])], None));
        let found: Vec<_> = sprite.frames()[0].boxes.iter().map(|it| (it.kind, it.name.as_str())).collect();
        assert_eq!(found, [(kind, *name)]);
    }
}

#[test]
fn a_slice_holds_from_key_to_key_about_the_middle_of_the_canvass_bottom_with_y_up() {
    let keys = [(1, [20, 2, 4, 6]), (3, [0, 0, 0, 0]), (4, [-3, 30, 1, 5])];
    let sprite = load(&Aseprite::new([32, 32], &[100; 5]).slice("hit", &keys, None));
    let (first, last) = (vec![(BoxKind::Hit, [4.0, 24.0, 8.0, 30.0])], vec![(BoxKind::Hit, [-19.0, -3.0, -18.0, 2.0])]);
    assert_eq!([0, 1, 2, 3, 4].map(|frame| boxes(&sprite, frame)), [vec![], first.clone(), first, vec![], last]);
    assert_eq!(sprite.frame_data().clip("all").unwrap().attack_windows(), [0.1..0.3, 0.4..0.5]);
}

#[test]
fn a_slice_called_origin_moves_the_origin_and_a_scale_sizes_the_pixels() {
    for (pivot, origin) in [(None, [6.0, 10.0]), (Some([1, 1]), [5.0, 7.0])] {
        let file = Aseprite::new([32, 32], &[100]).slice("Origin", &[(0, [4, 6, 4, 4])], pivot).slice(
            "a",
            &[(0, [6, 2, 2, 8])],
            None,
        );
        let sprite = Importer::new().scale(0.5).load_sprite_bytes("", &file.bytes()).unwrap();
        let [x, y] = origin;
        assert_eq!(sprite.frames()[0].origin, Vec2::from(origin));
        assert_eq!(boxes(&sprite, 0), [(BoxKind::Hurt, [6.0 - x, y - 10.0, 8.0 - x, y - 2.0].map(|side| side / 2.0))]);
    }
}

#[test]
fn each_patch_on_a_layer_for_boxes_is_one_box_in_every_colour_mode() {
    for depth in [32, 16, 8] {
        let mut file = Aseprite::new([20, 10], &[100]).layer("Art", [1, 0, 0]).layer("Hurtboxes", [0, GROUP, 0]);
        file.depth = depth;
        let file =
            file.layer("Head", [0, 0, 1]).layer("hit", [0, 0, 1]).layer("Shadow", [1, 0, 0]).layer("hit", [65, 0, 0]);
        let file = [0, 3, 4, 5].into_iter().fold(file, |file, layer| file.cel([layer, 0], [10, 9], &["#"]));
        let sprite = load(&file.cel([2, 0], [-1, 0], &[".........", ".###...#.", ".#.#..#..", ".###....."]));
        let hurt = [[-10.0, 6.0, -7.0, 9.0], [-5.0, 7.0, -3.0, 9.0]].map(|sides| (BoxKind::Hurt, sides));
        assert_eq!(boxes(&sprite, 0), [hurt[0], hurt[1], (BoxKind::Hit, [0.0, 0.0, 1.0, 1.0])], "{depth} bits");
    }
}

#[test]
fn linked_cels_and_tile_maps_are_boxes_and_a_pivot_is_a_node() {
    let sprite = load(&boxer());
    let (body, fist) = ((BoxKind::Hurt, [-4.0, 0.0, 4.0, 24.0]), (BoxKind::Hit, [4.0, 18.0, 8.0, 20.0]));
    assert_eq!(boxes(&sprite, 0), [body, (BoxKind::Push, [-4.0, 0.0, 4.0, 8.0])]);
    assert_eq!([boxes(&sprite, 1), boxes(&sprite, 2)], [[body, fist]; 2]);

    let mut world = HitWorld::inline();
    let (actor, [hurt, ..]) =
        world.spawn_with(Actor::kinematic().at(Vec2::X), sprite.frame_data().volumes(MODEL, MODEL, MODEL)).unwrap();
    world.step(0.06).unwrap();
    let pivot = world.node_pose(hurt, world.tree(hurt).unwrap().find("Body").unwrap()).unwrap();
    let hit = world.search(&Query::ray(Vec2::new(99.0, 19.0), Vec2::NEG_X, 99.0, MODEL)).nearest().unwrap().unwrap();
    assert_eq!((world.sprite(actor), pivot.translation.truncate()), (Some(1), Vec2::new(1.0, 24.0)));
    assert!(hit.side.parts().contains("Hitbox") && (hit.distance - 90.0).abs() < 1e-3, "{hit:?}");
}

#[test]
fn a_tag_plays_its_frames_in_its_direction_as_often_as_it_repeats() {
    for (frames, direction, repeats, order) in [
        ([1, 3], 0, 0, &[1, 2, 3][..]),
        ([1, 3], 1, 0, &[3, 2, 1]),
        ([0, 3], 2, 0, &[0, 1, 2, 3, 2, 1]),
        ([1, 3], 3, 0, &[3, 2, 1, 2]),
        ([2, 2], 2, 0, &[2]),
        ([0, 1], 0, 2, &[0, 1, 0, 1]),
        ([1, 3], 2, 1, &[1, 2, 3]),
        ([1, 3], 2, 3, &[1, 2, 3, 2, 1, 2, 3]),
    ] {
        let sprite = load(&Aseprite::new([8, 8], &[10, 20, 40, 80]).tag("walk", frames, direction, repeats));
        let (clip, held) = sprite.frame_data().clips().next().unwrap();
        assert_eq!(held.iter().map(|it| it.sprite).collect::<Vec<_>>(), order);
        let duration = order.iter().map(|frame| 10 << frame).sum::<u32>() as f32 / 1000.0;
        assert_eq!((clip.name(), clip.duration(), clip.loops()), ("walk", duration, repeats == 0));
    }
}

#[test]
fn idle_comes_first_and_tags_of_one_name_are_told_apart_with_a_warning() {
    let file = ["Tag", "Tag", "Tag 2", "Idle"].into_iter().fold(boxer(), |file, name| file.tag(name, [0, 0], 0, 0));
    let sprite = load(&file);
    assert!(sprite.frame_data().clips().map(|(clip, _)| clip.name()).eq(["Idle", "jab", "Tag", "Tag 3", "Tag 2"]));
    assert!(matches!(sprite.warnings(), [warning] if warning.kind() == WarningKind::RepeatedTag));
}

#[test]
fn a_frame_rate_makes_each_duration_a_whole_number_of_the_games_frames() {
    let sprite = Importer::new().frame_rate(FrameRate(60)).load_sprite_bytes("", &boxer().bytes()).unwrap();
    assert_eq!(sprite.frame_data().clip("jab").unwrap().attack_windows(), [FrameRate(60).span(3..10)]);
}

#[test]
fn a_file_with_no_boxes_loads_whatever_else_it_holds_with_a_warning_that_says_how_to_add_them() {
    let palette = [[300, 0, 299, 0, 0].map(i32::to_le_bytes).concat(), vec![0; 6 * 300]];
    let file = Aseprite::new([16, 16], &[100]).chunk(0, 0x2019, &palette).chunk(0, 0x7777, &[vec![1, 2, 3]]);
    let sprite = load(&file.layer("Ground", [1, TILE_MAP, 0]).tile_set([8, 8]).tiles([0, 0], [0, 0], &["#.", "##"]));
    assert!(matches!(sprite.warnings(), [it] if it.kind() == WarningKind::NoBoxes && it.mend().contains("slices")));
    HitWorld::inline().spawn_with(Actor::kinematic(), sprite.frame_data().volumes(MODEL, MODEL, MODEL)).unwrap();
}

#[test]
fn a_damaged_file_is_an_error_with_the_cause() {
    let (whole, lone) = (boxer().bytes(), || Aseprite::new([8, 8], &[100]).layer("hit", [0; 3]));
    let vast = lone().cel_of([0, 0], [0, 0], 2, vec![255; 4]);
    let long = Aseprite::new([8, 8], &[100; 1000]).tag("spin", [0, 999], 0, 65_000);
    for (bytes, kind, cause) in [
        (Vec::new(), ProblemKind::Unsupported, "the file is empty"),
        (b"\x89PNG\r\n\x1a\n".to_vec(), ProblemKind::Unsupported, "this is no Aseprite file"),
        (whole[..100].to_vec(), ProblemKind::Malformed, "the header is damaged or cut short"),
        (whole[..whole.len() - 1].to_vec(), ProblemKind::Malformed, "frame 3 of 3 is damaged or cut short"),
        (lone().chunk(0, 0x2022, &[vec![9]]).bytes(), ProblemKind::Malformed, "a slice in frame 1 is damaged"),
        (lone().tag("run", [0, 4], 0, 0).bytes(), ProblemKind::Malformed, "the tag \"run\" ends at frame 5 of 1"),
        (lone().link([0, 0], 3).bytes(), ProblemKind::Malformed, "\"hit\": its cel in frame 1 links to none"),
        (
            lone().cel_of([0, 0], [0, 0], 2, vec![1, 0, 1, 0, 9, 9]).bytes(),
            ProblemKind::Malformed,
            "cannot be unpacked",
        ),
        (lone().cel_of([0, 0], [0, 0], 0, vec![1, 0, 1, 0, 9]).bytes(), ProblemKind::Malformed, "fewer pixels"),
        (vast.bytes(), ProblemKind::OverLimit, "size in bytes"),
        (long.bytes(), ProblemKind::OverLimit, "the number of boxes"),
    ] {
        let error = Importer::new().load_sprite_bytes("a.aseprite", &bytes).expect_err(cause);
        assert!(error.problems()[0].kind() == kind && error.to_string().contains(cause), "{error}");
    }
    assert!(
        Importer::new().load_bytes("a.aseprite", &whole).unwrap_err().to_string().contains("load it as a `Sprite`")
    );
}

#[test]
fn no_cut_and_no_changed_byte_makes_it_panic() {
    let whole = boxer().bytes();
    let load = |bytes: &[u8]| Importer::new().load_sprite_bytes("", bytes);
    assert!((0..whole.len()).all(|length| load(&whole[..length]).is_err()));
    let changed =
        (0..whole.len()).flat_map(|at| [0, 1, 127, 255].map(|byte| [&whole[..at], &[byte], &whole[at + 1..]].concat()));
    assert!(changed.filter(|bytes| load(bytes).is_err()).count() > 100);
}

#[test]
#[ignore = "it needs the public models in ../shared"]
fn a_file_that_aseprite_saved_has_the_slices_that_its_credit_lists() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/models/public/asefile/slice_advanced.aseprite");
    let sprite = Sprite::load(file).unwrap();
    for (frame, [x, y]) in [[12.0, 11.0], [18.0, 5.0], [24.0, 11.0], [15.0, 21.0]].into_iter().enumerate() {
        let slices = [[x - 16.0, 22.0 - y, x - 8.0, 32.0 - y], [-14.0, 23.0, -6.0, 31.0]];
        assert_eq!(boxes(&sprite, frame), slices.map(|sides| (BoxKind::Hurt, sides)));
        let (name, pivot) = sprite.frames()[frame].boxes.points().next().unwrap();
        assert_eq!((name, pivot.translation.truncate()), ("Slice 1", Vec2::new(x - 12.0, 22.0 - y)));
    }
    assert_eq!(sprite.frame_data().clip("all").unwrap().duration(), 0.4);
}
