//! Shapes in a checksum: ours and rapier's, by their contents.

use glamx::{IVec3, Vec2};
use rapier3d::geometry::SharedShape;
use rapier3d::parry::shape::TypedShape;

use super::grid::all_voxels;
use super::{Complex, Grid, GridSource, Shape, Triangles};
use crate::checksum::{Checksum, Summed};

impl Summed for Shape {
    fn add_to(&self, sum: &mut Checksum) {
        let digest = self.digest(|complex| Checksum::of(|sum| complex.add_to(sum)));
        sum.add(self.rounded().map(|rounded| (rounded.half, rounded.radius))).add(self.plane_normal()).add(digest);
        sum.add(self.is_2d());
    }
}

impl Summed for Complex {
    fn add_to(&self, sum: &mut Checksum) {
        match self {
            Self::Convex(convex) => sum.add("convex").add(&convex.core).add(convex.radius),
            Self::Grid(Grid { source: GridSource::Rapier(shape), .. }) => sum.add("grid").add(shape),
            Self::Grid(Grid { source: GridSource::Tiles(bits), cells, pitch, .. }) => {
                sum.add("tiles").add(cells.map(<[i32; 3]>::from)).add(pitch.to_array()).add_all(&**bits)
            }
            Self::Figure2d(figure) => sum.add(figure.is_chain()).add_all(figure.points.iter().map(Vec2::to_array)),
            Self::Union(union) => sum.add("union").add_all(&union.members),
            Self::Mesh(mesh) => {
                let Triangles { vertices, indices } = mesh.triangles();
                sum.add("mesh").add_all(vertices).add_all(indices).add(mesh.cutoff()).add(mesh.fill.is_some())
            }
            Self::Rapier { original, .. } => sum.add("rapier").add(original),
            Self::Invalid(_) => sum.add("invalid"),
        };
    }
}

impl Summed for SharedShape {
    fn add_to(&self, sum: &mut Checksum) {
        // The kind and the box tell all there is to a ball, a box, a cylinder or a cone.
        let bounds = self.compute_local_aabb();
        sum.add(self.shape_type() as u32).add([bounds.mins, bounds.maxs]);
        match self.as_typed_shape() {
            TypedShape::HalfSpace(half_space) => sum.add(half_space.normal),
            TypedShape::Segment(segment) => sum.add([segment.a, segment.b]),
            TypedShape::Capsule(capsule) => sum.add([capsule.segment.a, capsule.segment.b]),
            TypedShape::Triangle(triangle) => sum.add(triangle.vertices()),
            TypedShape::ConvexPolyhedron(hull) => sum.add_all(hull.points()),
            TypedShape::RoundCuboid(round) => sum.add(round.border_radius),
            TypedShape::RoundCylinder(round) => sum.add(round.border_radius),
            TypedShape::RoundCone(round) => sum.add(round.border_radius),
            TypedShape::RoundTriangle(round) => sum.add(round.inner_shape.vertices()),
            TypedShape::RoundConvexPolyhedron(round) => sum.add_all(round.inner_shape.points()),
            TypedShape::Compound(compound) => sum.add_all(compound.shapes()),
            TypedShape::Polyline(line) => sum.add_all(line.vertices()).add_all(line.indices()),
            TypedShape::TriMesh(mesh) => sum.add(mesh.flags().bits()).add_all(mesh.vertices()).add_all(mesh.indices()),
            TypedShape::HeightField(field) => sum
                .add((field.flags().bits(), field.nrows()))
                .add(field.scale())
                .add_all(field.heights().data())
                .add_all(field.cells_statuses().data().iter().map(|status| status.bits())),
            TypedShape::Voxels(voxels) => {
                // Their order follows the way that they were added.
                let each = all_voxels(voxels)
                    .map(|voxel| Checksum::of(|sum| (voxel.center, voxel.state.free_faces().bits()).add_to(sum)));
                sum.add(voxels.voxel_size()).add(each.fold(0, u64::wrapping_add))
            }
            // Nothing but its support points tells what a custom shape is.
            TypedShape::Custom(shape) => sum.add_all(shape.as_support_map().into_iter().flat_map(|map| {
                let directions = (0..125).map(|n| IVec3::new(n % 5, n / 5 % 5, n / 25) - 2);
                directions.filter_map(|it| it.as_vec3().try_normalize()).map(|it| map.local_support_point(it))
            })),
            _ => sum,
        };
    }
}
