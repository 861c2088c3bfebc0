//! The plugin beside the crates that the workspace cannot build: Bevy's glTF loader, and avian.

mod avian;
mod gltf;
mod names;
