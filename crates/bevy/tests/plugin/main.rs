//! The plugin in headless apps, used as a game uses it.

mod attacks;
mod between_steps;
mod brawl;
mod clips;
mod faults;
mod fencer;
mod files;
mod flat;
mod game;
mod gizmos;
mod hierarchy;
mod models;
mod motion;
mod moves;
mod names;
mod owners;
mod queries;
mod recording;
mod rest;
mod saving;
mod scale;
mod scene;
mod shots;
mod touches;
