//! Proxies whose rotation was applied, so that the box is turned inside its own mesh.

use fastrand::Rng;
use hitmask_physics::Quat;

use super::*;

/// The points of a box's surface on a grid with this many cells a side, as a mesh with one triangle.
fn subdivided(half: Vec3, cells: u8, place: impl Fn(Vec3) -> Vec3) -> SceneMesh {
    let steps = || (0..=cells).map(move |step| 2.0 * f32::from(step) / f32::from(cells) - 1.0);
    let grid = steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| Vec3::new(x, y, z))));
    let surface = grid.filter(|point| point.abs().max_element() == 1.0);
    SceneMesh::new(surface.map(|point| place(point * half)).collect::<Vec<_>>(), [[0, 1, 2]])
}

#[test]
fn applying_a_boxs_rotation_or_position_changes_no_shape() {
    let mut rng = Rng::with_seed(1);
    let sizes =
        [[3.0, 2.0, 1.0], [0.5, 0.02, 0.003], [1.0, 1.0, 1.0], [2.0, 0.3, 0.3], [2.0, 1.0, 0.0]].map(Vec3::from);
    for case in 0..300 {
        let mut vector = || Vec3::from_array([0; 3].map(|_| rng.f32() * 2.0 - 1.0));
        let (half, at, cells) = (sizes[case % 5], vector() * 3.0, [1, 1, 3][case % 3]);
        let turn = Quat::from_scaled_axis(vector() * [3.0, 0.02][case % 2]);
        let uneven = Vec3::new(0.5, 2.0, -1.0);
        for name in ["ABV BnN", "ABV CnN", "ABV SnN"] {
            let node = || SceneNode::new(name);
            let forms = [
                node().at(at).at(turn).mesh(subdivided(half, 1, |point| point)),
                node().at(at).mesh(subdivided(half, cells, |point| turn * point)),
                node().mesh(subdivided(half, cells, |point| turn * point + at)),
                node().at(at).scale(uneven).mesh(subdivided(half, cells, |point| turn * point / uneven)),
            ];
            let reaches = forms.map(|proxy| {
                let model = import([(None, proxy)]);
                assert_eq!(warned(&model), [], "{name} {case}");
                [Vec3::X, Vec3::NEG_Y, Vec3::ONE, turn * Vec3::Z].map(|way| reach(&model, way.normalize())[0])
            });
            let is_same = |other: &[f32; 4]| other.iter().zip(reaches[0]).all(|(a, b)| (a - b).abs() < 1e-3);
            assert!(reaches.iter().all(is_same), "{name} {case}: {reaches:?}");
        }
    }
}

#[test]
fn a_turned_half_space_lies_on_the_face_nearer_the_origin() {
    let turn = Quat::from_rotation_z(0.5);
    let mesh = subdivided(Vec3::new(5.0, 0.5, 4.0), 1, |point| turn * (point + Vec3::Y * 0.5));
    let target = Target::of(&import([(None, SceneNode::new("ABV HnN").mesh(mesh))]));
    assert!(target.holds(turn * Vec3::new(90.0, -0.1, 0.0)) && !target.holds(turn * Vec3::new(90.0, 0.1, 0.0)));
}

#[test]
fn a_mesh_that_is_no_box_counts_by_its_bounds_with_a_warning_if_it_is_long_and_turned() {
    let spindle = |turn: Quat| {
        let tips = [Vec3::X, Vec3::Y * 0.1, Vec3::Z * 0.1].into_iter().flat_map(|tip| [turn * tip, turn * -tip]);
        import([(None, SceneNode::new("ABV BnN").mesh(SceneMesh::new(tips.collect::<Vec<_>>(), [[0, 2, 4]])))])
    };
    let (straight, turned) = (spindle(Quat::IDENTITY), spindle(Quat::from_rotation_y(0.8)));
    assert_eq!((warned(&straight), warned(&turned)), (vec![], vec![(WarningKind::LooseProxy, "ABV BnN")]));
    assert!(Target::of(&straight).holds([0.99, 0.09, 0.09]) && Target::of(&turned).holds([0.6, 0.0, 0.6]));
}
