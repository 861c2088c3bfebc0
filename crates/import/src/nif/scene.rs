//! Makes a scene graph of the blocks, with Y up.

use std::collections::{HashMap, HashSet};

use glamx::{Affine3A, Mat3, Mat4, Pose3, Quat, Vec3};
use hitmask_physics::{Propagation, Shape};

use super::blocks::Block;
use super::marks::Marks;
use super::object::Object;
use crate::bounds::Letters;
use crate::error::{Problem, Result};
use crate::graph::{SceneGraph, SceneMesh, SceneNode};
use crate::limits;
use crate::warning::{Warning, WarningKind};

/// Takes (x, y, z) to (x, z, −y).
const Y_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);

/// The most members in all stored unions together. A node with two parents counts twice.
const MEMBERS: usize = 1_000_000;

const FLAGS: [Propagation; 4] =
    [Propagation::None, Propagation::UseTriangles, Propagation::UseObbs, Propagation::Continue];

struct Builder<'a> {
    blocks: &'a [Block],
    /// Each block's children that are objects, each once.
    children: Vec<Vec<usize>>,
    marks: Marks,
    graph: SceneGraph,
    meshes: HashMap<(usize, bool), SceneMesh>,
    members: usize,
}

fn object(blocks: &[Block], index: usize) -> Option<&Object> {
    if let Block::Object(object) = &blocks[index] { Some(object) } else { None }
}

fn distinct_objects(blocks: &[Block], links: &[usize]) -> Vec<usize> {
    let mut seen = HashSet::new();
    links.iter().copied().filter(|&link| object(blocks, link).is_some() && seen.insert(link)).collect()
}

pub(super) fn graph(name: &str, blocks: &[Block], footer: Option<Vec<usize>>) -> Result<SceneGraph> {
    let links = |index| object(blocks, index).map_or(Vec::new(), |object| distinct_objects(blocks, &object.children));
    let children: Vec<_> = (0..blocks.len()).map(links).collect();
    let order = parents_first(blocks, &children)?;
    let listed = distinct_objects(blocks, &footer.unwrap_or_else(|| (0..blocks.len()).collect()));
    // A listed block that lies under another is no root. With no footer, that leaves those that are nobody's child.
    let (mut reached, mut is_under) = (vec![false; blocks.len()], vec![false; blocks.len()]);
    listed.iter().for_each(|&root| reached[root] = true);
    for index in order {
        if reached[index] || is_under[index] {
            children[index].iter().for_each(|&child| is_under[child] = true);
        }
    }
    let mut builder = Builder {
        blocks,
        children,
        marks: Marks::of(blocks),
        graph: SceneGraph::new(name),
        meshes: HashMap::new(),
        members: 0,
    };
    listed.into_iter().filter(|&root| !is_under[root]).try_for_each(|root| builder.add(root, None, false, 1))?;
    Ok(builder.graph)
}

/// Orders the blocks so that each comes after all its parents, which only a cycle prevents.
fn parents_first(blocks: &[Block], children: &[Vec<usize>]) -> Result<Vec<usize>> {
    let mut waiting = vec![0_usize; blocks.len()];
    children.iter().flatten().for_each(|&child| waiting[child] += 1);
    let mut ready: Vec<_> = (0..blocks.len()).filter(|&index| waiting[index] == 0).collect();
    let mut order = Vec::new();
    while let Some(index) = ready.pop() {
        order.push(index);
        for &child in &children[index] {
            waiting[child] -= 1;
            ready.extend((waiting[child] == 0).then_some(child));
        }
    }
    let stuck = || (0..blocks.len()).filter(|&index| waiting[index] > 0);
    let Some(first) = stuck().next() else { return Ok(order) };
    let parents: HashMap<_, _> = stuck().flat_map(|up| children[up].iter().map(move |&child| (child, up))).collect();
    let on_cycle = std::iter::successors(Some(first), |index| parents.get(index).copied()).nth(blocks.len());
    let problem = Problem::malformed("it is its own ancestor: the nodes form a cycle");
    Err(match on_cycle.and_then(|index| object(blocks, index)) {
        Some(object) => problem.in_node(&object.name).at_byte(object.offset),
        None => problem,
    })
}

impl Builder<'_> {
    /// Adds a block and all under it. A block with several parents is added under each.
    ///
    /// Every node's own axes are turned to Y up, so that a subtree stands upright too. Proxies and what is under them
    /// keep the file's axes (`is_raw`), since the rule for `H` speaks of the box's own coordinates.
    fn add(&mut self, index: usize, parent: Option<usize>, parent_is_raw: bool, depth: usize) -> Result<()> {
        let Some(object) = object(self.blocks, index) else { return Ok(()) };
        self.members += object.bound.members.len();
        let counts = [
            ("the number of nodes", self.graph.nodes.len() + 1, limits::NODES),
            ("the depth of nodes", depth, limits::DEPTH),
            ("the number of stored bounds", self.members, MEMBERS),
        ];
        if let Some((what, _, limit)) = counts.into_iter().find(|(_, count, limit)| count > limit) {
            return Err(Problem::over_limit(what, limit).in_node(&object.name).at_byte(object.offset));
        }
        let is_raw = parent_is_raw || Letters::of(&object.name).is_some();
        let mut node = placed_node(object, axes(parent_is_raw), axes(is_raw));
        node.file_index = Some(index);
        node.has_no_collision =
            self.marks.excludes(object) || parent.is_some_and(|parent| self.shuts_out(parent, index));
        node.mesh = object.data.and_then(|data| self.mesh(data, is_raw));
        if let Some(what) = object.bound.short {
            let message = format!("its bound holds {what}, which is ignored");
            self.graph.warnings.push(Warning::on_node(WarningKind::ShortBound, &object.name, message));
        }
        let added = self.graph.add(parent, node);
        self.children[index].clone().into_iter().try_for_each(|child| self.add(child, Some(added), is_raw, depth + 1))
    }

    /// Whether a node of the graph keeps this block, which is its child, from colliding.
    fn shuts_out(&self, parent: usize, child: usize) -> bool {
        let switch = object(self.blocks, self.graph.file_index(parent)).and_then(|object| object.switch);
        self.graph.nodes[parent].has_no_collision || switch.is_some_and(|active| active != Some(child))
    }

    fn mesh(&mut self, data: usize, is_raw: bool) -> Option<SceneMesh> {
        let Block::Data(mesh) = &self.blocks[data] else { return None };
        let turned = || mesh.vertices.iter().map(|&vertex| axes(is_raw) * vertex).collect();
        Some(
            self.meshes
                .entry((data, is_raw))
                .or_insert_with(|| SceneMesh { vertices: turned(), ..mesh.clone() })
                .clone(),
        )
    }
}

/// Takes the file's coordinates in a node to the graph's.
fn axes(is_raw: bool) -> Mat3 {
    if is_raw { Mat3::IDENTITY } else { Y_UP }
}

fn placed_node(object: &Object, parent_axes: Mat3, own_axes: Mat3) -> SceneNode {
    let members = &object.bound.members;
    let holds_offset_twice = !members.is_empty() && object.name.eq_ignore_ascii_case("Bounding Box");
    let (linear, translation) =
        if holds_offset_twice { (Mat3::IDENTITY, Vec3::ZERO) } else { (object.linear, object.translation) };
    let transform =
        Affine3A::from_mat3_translation(parent_axes * linear * own_axes.transpose(), parent_axes * translation);
    let mut node = SceneNode::new(&object.name).matrix(Mat4::from(transform).to_cols_array());
    if !members.is_empty() {
        let turn = Pose3::from_rotation(Quat::from_mat3(&own_axes));
        node = node.bound(turn, Shape::union(members.iter().cloned()), FLAGS[usize::from(object.flags >> 1 & 3)]);
    }
    node.is_holder = object.is_geometry;
    node.is_collision_root = object.is_collision_root;
    // The weights are in blocks that are skipped, so the mesh is drawn as it is stored.
    if object.is_skinned { node.skin([]) } else { node }
}
