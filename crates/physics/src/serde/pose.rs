//! The stored form of a pose.

use glamx::{Pose3, Quat};
use serde::{Deserialize, Serialize};

use super::Loaded;
use crate::model::checked_pose;

/// A pose within another form. Glam's own serde feature is not used, since its format is not ours to promise.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Pose3", deny_unknown_fields)]
pub struct StoredPose {
    translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    rotation: [f32; 4],
}

impl StoredPose {
    /// The form of this pose.
    pub fn of(pose: &Pose3) -> Self {
        Self { translation: pose.translation.into(), rotation: pose.rotation.into() }
    }

    /// The pose, checked and normalised as one that is given to the world.
    pub fn load(self) -> Loaded<Pose3> {
        Ok(checked_pose(Pose3::from_parts(self.translation.into(), Quat::from_array(self.rotation)))?)
    }
}
