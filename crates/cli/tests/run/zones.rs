//! Hulls, meshes and filled meshes in scenes.

use crate::{ball, run_text, touches};

const CORNERS: &str = "[[-4, -1, -4], [4, -1, -4], [0, -1, 4], [0, 6, 0]]";
const FACES: &str = "[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]";

/// A ball that stands well inside a volume with these keys.
fn inside(keys: &str) -> String {
    let zone = format!("[[actor]]\nname = 'zone'\n[[actor.volume]]\nname = 'area'\ngroups = ['Player']\n{keys}\n");
    format!("steps = 1\ngroups = ['Player']\nreport = [['Player', 'Player']]\n{zone}{}", ball("p", ""))
}

fn mesh(triangles: &str) -> String {
    format!("mesh = {{ vertices = {CORNERS}, triangles = {triangles} }}")
}

#[test]
fn a_hull_and_a_filled_mesh_have_an_inside_and_a_mesh_has_none() {
    assert_eq!(touches(&inside(&format!("hull = {CORNERS}"))), ["1 found p zone"]);
    assert_eq!(touches(&inside(&format!("{}\nfilled = true", mesh(FACES)))), ["1 found p zone"]);
    assert_eq!(touches(&inside(&mesh(FACES))), [""; 0]);
}

#[test]
fn a_bad_zone_is_refused_with_the_cause() {
    for (keys, cause) in [
        (format!("{}\nfilled = true", mesh("[[0, 1, 2]]")), "the edge from vertex 0"),
        (mesh("[[0, 1, 4]]"), "names vertex 4"),
        (mesh("[]"), "no triangles"),
        (format!("mesh = {{ vertices = {CORNERS} }}"), "triangles"),
        ("hull = [[0, 0, 0], [1, 0, 0]]".into(), "at least four points"),
        ("sphere = 1\nfilled = true".into(), "only a `mesh` or a `model`"),
    ] {
        let output = run_text(inside(&keys), &[]);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause), "{keys}: {said}");
    }
}
