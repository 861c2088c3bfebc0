//! The plugin in headless apps, used as a game uses it.

mod attacks;
mod faults;
mod game;
mod gizmos;
mod hierarchy;
mod models;
mod motion;
mod moves;
mod names;
mod queries;
mod rest;
mod saving;
mod scale;
mod scene;
mod touches;
