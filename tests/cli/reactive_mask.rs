//! `ashfx render --reactive-mask`.

use std::{fs, io::BufReader, path::Path};

use crate::{data, fails, render, succeeds};

const SCENE: &str = "reference/whirlpool.toml";

/// The frames of a grey PNG.
fn frames(path: &Path) -> Vec<Vec<u8>> {
    let mut reader =
        png::Decoder::new(BufReader::new(fs::File::open(path).unwrap())).read_info().unwrap();
    assert_eq!(reader.output_color_type(), (png::ColorType::Grayscale, png::BitDepth::Eight));
    let count = reader.info().animation_control.map_or(1, |it| it.num_frames);
    let frame = |_| {
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut bytes).unwrap();
        bytes
    };
    (0..count).map(frame).collect()
}

#[test]
fn every_way_to_record_gives_the_same_mask_and_leaves_the_picture_alone() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, out, mask] = ["plain.png", "out.png", "mask.png"].map(|it| folder.path().join(it));
    for (scene, samples) in [(SCENE, "1"), (SCENE, "4"), ("bench/one-hit.toml", "1")] {
        let mut first = None;
        for record in ["whole", "passes", "inside"] {
            let options = ["--record", record, "--samples", samples, "--copy", "once"];
            succeeds(render(&data(scene), &plain).args(options));
            succeeds(render(&data(scene), &out).args(options).arg("--reactive-mask").arg(&mask));
            assert!(fs::read(&plain).unwrap() == fs::read(&out).unwrap(), "{scene} {record}");
            let marks = frames(&mask).remove(0);
            assert!(marks.contains(&0) && marks.iter().any(|&it| it > 200), "{scene} {record}");
            assert!(*first.get_or_insert(marks.clone()) == marks, "{scene} {record}");
        }
    }
}

#[test]
fn a_sequence_has_an_animated_mask_or_numbered_ones() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    for (out, mask) in [("out.gif", "mask-%02d.png"), ("out-%d.png", "masks.png")] {
        let options = ["--frames", "2", "--fps", "2", "--reactive-mask"];
        succeeds(render(&data(SCENE), &file(out)).args(options).arg(file(mask)));
    }
    let numbered = [0, 1].map(|index| frames(&file(&format!("mask-0{index}.png"))).remove(0));
    assert!(frames(&file("masks.png")) == numbered && numbered[0] != numbered[1]);
}

#[test]
fn a_mask_that_cannot_be_written_fails_before_any_file_is() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.png");
    for (mask, reason) in [
        ("mask.gif", "must end in .png"),
        ("./out.png", "another name than the output"),
        ("missing/mask.png", "cannot write"),
    ] {
        let message =
            fails(render(&data(SCENE), &out).arg("--reactive-mask").arg(folder.path().join(mask)));
        assert!(message.contains(reason), "{message}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
