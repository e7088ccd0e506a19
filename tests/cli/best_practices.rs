//! The validation layer's best-practices checks say only what the manual has weighed.

use std::collections::BTreeSet;

use crate::{ashfx, data, succeeds};

/// The names of the checks that warn as a scene is drawn.
fn warnings(scene: &str, flags: &[&str]) -> BTreeSet<String> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = ashfx("render", &data(scene));
    command.args(flags).arg("-o").arg(folder.path().join("out.png"));
    command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    let log = succeeds(command.env("VK_LAYER_SETTINGS_PATH", data("best-practices.txt")));
    let names = log.split("Warning: [ ").skip(1).map(|rest| rest.split_once(' ').unwrap().0);
    names.filter(|name| name.contains("BestPractices")).map(String::from).collect()
}

#[test]
fn every_warning_is_in_the_manual() {
    let (_, section) =
        include_str!("../../docs/testing.md").split_once("## Best practices").unwrap();
    let rows = section.lines().filter(|line| line.starts_with("| `"));
    let first_cells = rows.map(|row| row.split('|').nth(1).unwrap());
    let weighed: Vec<_> = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    for (scene, flags) in [
        ("reference/stack.toml", &[][..]),
        ("reference/trail.toml", &["--separate"]),
        ("cases/msaa-foreground-outline/scene.toml", &["--samples", "4"]),
    ] {
        let mut names = warnings(scene, flags);
        assert!(!names.is_empty(), "the checks were off");
        // The start of a name changes with the layer's version.
        names.retain(|name| !weighed.iter().any(|end| name.ends_with(end)));
        assert!(names.is_empty(), "{scene}: {names:#?}");
    }
}
