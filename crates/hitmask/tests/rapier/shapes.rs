//! Every kind of solid shape, for tests that go through them all.

use hitmask::rapier3d::glamx::IVec3;
use hitmask::rapier3d::parry;
use hitmask::rapier3d::parry::bounding_volume::BoundingSphere;
use hitmask::rapier3d::parry::query::details::local_ray_intersection_with_support_map_with_params;
use hitmask::rapier3d::parry::query::gjk::VoronoiSimplex;
use hitmask::rapier3d::parry::shape::{Ball, SupportMap};
use hitmask::rapier3d::parry::utils::Array2;

use crate::kit::*;

pub type Named = (&'static str, Shape);

fn mesh((vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Shape {
    Shape::mesh(vertices, triangles)
}

fn corners(half: Vec3) -> Vec<Vec3> {
    Cuboid::new(half).to_trimesh().0
}

/// Voxels from the first cell up to the second.
pub fn voxels(side: f32, from: IVec3, to: IVec3) -> Shape {
    let counts = to - from;
    let cell = |n: i32| from + IVec3::new(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
    SharedShape::voxels(Vec3::splat(side), &(0..counts.element_product()).map(cell).collect::<Vec<_>>()).into()
}

pub fn flat_heightfield(side: f32, cells: usize) -> SharedShape {
    SharedShape::heightfield(Array2::zeros(cells + 1, cells + 1), Vec3::new(side, 1.0, side))
}

pub fn flat_mesh(side: f32, cells: usize) -> Shape {
    mesh(flat_heightfield(side, cells).as_heightfield().unwrap().to_trimesh())
}

/// Shapes about their origins that reach this far along each axis, or are flat.
pub fn bodies(half: f32) -> Vec<Named> {
    let at = |x: f32| Pose3::from_translation(Vec3::X * x);
    let barrel = Shape::from(SharedShape::cylinder(half, half / 2.0));
    let points = [Vec3::new(-half, 0.0, -half), Vec3::new(half, 0.0, -half), Vec3::Z * half];
    vec![
        ("sphere", Shape::sphere(half)),
        ("capsule", Shape::capsule(half / 2.0, half / 2.0)),
        ("box", Shape::cuboid(Vec3::splat(half))),
        ("lozenge", Shape::lozenge(half / 2.0, half / 2.0, half / 2.0)),
        ("hull", Shape::convex_hull(corners(Vec3::splat(half)))),
        ("cylinder", SharedShape::cylinder(half, half).into()),
        ("cone", SharedShape::cone(half, half).into()),
        ("round cylinder", SharedShape::round_cylinder(half / 2.0, half / 2.0, half / 2.0).into()),
        ("union of cylinders", Shape::union([(at(-half / 2.0), barrel.clone()), (at(half / 2.0), barrel)])),
        ("box mesh", mesh(Cuboid::new(Vec3::splat(half)).to_trimesh())),
        ("ball mesh", mesh(Ball::new(half).to_trimesh(8, 6))),
        ("voxels", voxels(half, IVec3::NEG_ONE, IVec3::ONE)),
        ("heightfield", flat_heightfield(2.0 * half, 2).into()),
        ("triangle", SharedShape::triangle(points[0], points[1], points[2]).into()),
        ("polyline", SharedShape::polyline(points.to_vec(), Some(vec![[0, 1], [1, 2], [2, 0]])).into()),
    ]
}

/// Thin floors of about 40 m, each with the height of its origin at which its top is at zero.
pub fn floors() -> Vec<(Named, f32)> {
    let slab = Vec3::new(20.0, 0.02, 20.0);
    let disc = Shape::from(SharedShape::cylinder(0.02, 20.0));
    let far = (Pose3::from_translation(Vec3::X * 30.0), Shape::sphere(1.0));
    let corner = |x: f32, z: f32| Vec3::new(x, 0.0, z);
    vec![
        (("box", Shape::cuboid(slab)), -0.02),
        (("hull", Shape::convex_hull(corners(slab))), -0.02),
        (("cylinder", disc.clone()), -0.02),
        (("union", Shape::union([(Pose3::IDENTITY, disc), far])), -0.02),
        (("mesh", flat_mesh(40.0, 40)), 0.0),
        (("heightfield", flat_heightfield(40.0, 40).into()), 0.0),
        (("voxels", voxels(0.5, IVec3::new(-40, -1, -40), IVec3::new(40, 0, 40))), 0.0),
        (("triangle", SharedShape::triangle(corner(-40.0, -20.0), corner(40.0, -20.0), corner(0.0, 40.0)).into()), 0.0),
        (("half-space", Shape::half_space(Vec3::Y)), 0.0),
    ]
}

/// A custom shape with no faces to give: an ellipsoid.
#[derive(Clone, Copy)]
pub struct Egg;

impl Egg {
    const HALF: Vec3 = Vec3::new(0.1, 0.2, 0.1);
}

impl SupportMap for Egg {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        (direction * Self::HALF).normalize_or(Vec3::Y) * Self::HALF
    }
}

impl RayCast for Egg {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, reach: f32, solid: bool) -> Option<RayIntersection> {
        local_ray_intersection_with_support_map_with_params(self, &mut VoronoiSimplex::new(), ray, reach, solid)
    }
}

impl PointQuery for Egg {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        Cuboid::new(Self::HALF).project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

impl parry::shape::Shape for Egg {
    fn compute_local_aabb(&self) -> Aabb {
        Aabb::new(-Self::HALF, Self::HALF)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn parry::shape::Shape> {
        Box::new(*self)
    }

    fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn parry::shape::Shape>> {
        None
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        MassProperties::from_cuboid(density, Self::HALF)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        Self::HALF.min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::PI
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }
}
