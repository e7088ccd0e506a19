//! A scene at each limit loads, and one past it is refused.

use super::scene_files::{Folder, ROOT, external, instance};
use crate::limits::*;

/// `write` makes `0.tscn` with that many of something.
#[track_caller]
fn has_limit(limit: usize, cause: &str, write: impl Fn(&Folder, usize)) {
    let folder = Folder::new();
    write(&folder, limit);
    folder.tree("0.tscn");
    write(&folder, limit + 1);
    let refusal = folder.refusal("0.tscn");
    assert!(refusal.contains(cause), "{refusal}");
}

/// Each file but the last has `copies` instances of the next.
fn chain(folder: &Folder, files: usize, copies: usize, last: &str) {
    let instances: String = (0..copies).map(|it| instance(&format!("N{it}"), "1")).collect();
    for number in 1..files {
        let next = external("PackedScene", &format!("{number}.tscn"), "1");
        folder.scene(&format!("{}.tscn", number - 1), &(next + ROOT + &instances));
    }
    folder.scene(&format!("{}.tscn", files - 1), &format!("{ROOT}{last}"));
}

#[test]
fn nesting_is_limited() {
    has_limit(MAX_FILE_NESTING, "files deep", |folder, count| chain(folder, count, 1, ""));
    has_limit(MAX_VALUE_NESTING, "values may nest", |folder, count| {
        folder.scene("0.tscn", &format!("{ROOT}a = {}1{}", "[".repeat(count), "]".repeat(count)));
    });
    has_limit(MAX_RESOURCE_NESTING, "resources may nest", |folder, count| {
        let link = |id| format!("next = SubResource({})\n", id - 1);
        let resource = |id| {
            format!("[sub_resource id={id}]\n{}", if id > 0 { link(id) } else { String::new() })
        };
        folder.scene("0.tscn", &((0..=count).map(resource).collect::<String>() + ROOT));
    });
    has_limit(MAX_NODE_DEPTH, "nodes may nest", |folder, count| {
        let node =
            |depth| format!("[node name=\"N\" type=\"Node\" parent=\".{}\"]", "/N".repeat(depth));
        folder.scene("0.tscn", &(ROOT.to_owned() + &(0..count).map(node).collect::<String>()));
    });
}

#[test]
fn nodes_and_names_are_limited() {
    has_limit(MAX_NODES, "16384 nodes", |folder, count| {
        let node = "[node name=\"N\" type=\"Node\" parent=\".\"]\n";
        folder.scene("0.tscn", &(ROOT.to_owned() + &node.repeat(count - 1)));
    });
    has_limit(MAX_NAME_BYTES, "a name may have", |folder, count| {
        folder.scene("0.tscn", &ROOT.replace("Root", &"n".repeat(count)));
    });
}

#[test]
fn instances_cannot_multiply_a_small_scene_past_the_limits() {
    let folder = Folder::new();
    chain(&folder, 12, 10, "");
    assert!(folder.refusal("0.tscn").contains("16384 nodes"));
    chain(&folder, 4, 10, &format!("text = \"{}\"", "x".repeat(100_000)));
    assert!(folder.refusal("0.tscn").contains("32 MiB of text"));
    folder.file("0.tscn", vec![b' '; MAX_SCENE_BYTES + 1]);
    assert_eq!(folder.refusal("0.tscn"), "0.tscn: it may have at most 32 MiB");
}
