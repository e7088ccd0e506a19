//! Clips that an earlier release packed.

use crate::{data, release::differences, render, succeeds};

#[test]
fn those_of_version_1_draw_as_they_did() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    let open = |path| image::open(path).unwrap().into_rgba8();
    let backdrop = open(data("reference/backdrop.png"));
    for name in ["explosion", "heavy-hit", "hit-flash", "cloak-on", "frosted-panel", "low-health"] {
        succeeds(&mut render(&data(&format!("packed-1/{name}.toml")), &out));
        let released = open(data(&format!("packed-1/{name}.png")));
        let changed_by_clip = differences(&released, &backdrop);
        // Drivers filter and round differently, which tips a few thresholds.
        let bad = differences(&open(out.clone()), &released);
        assert!(bad < changed_by_clip / 50, "{name}: {bad} of {changed_by_clip} pixels differ");
    }
}
