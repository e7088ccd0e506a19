//! `include/ashfx.h` is what the source generates.

use std::{env, fmt::Debug, fs, path::Path};

use ashfx::ImageState;

const STATES: [(&str, ImageState); 9] = [
    ("COLOR_ATTACHMENT", ImageState::COLOR_ATTACHMENT),
    ("DEPTH_ATTACHMENT", ImageState::DEPTH_ATTACHMENT),
    ("DEPTH_READ_ONLY", ImageState::DEPTH_READ_ONLY),
    ("SHADER_READ", ImageState::SHADER_READ),
    ("COMPUTE", ImageState::COMPUTE),
    ("TRANSFER_SRC", ImageState::TRANSFER_SRC),
    ("TRANSFER_DST", ImageState::TRANSFER_DST),
    ("PRESENT", ImageState::PRESENT),
    ("UNDEFINED", ImageState::UNDEFINED),
];

/// Flags as C spells them, from ash's `A | B`.
fn flags(prefix: &str, flags: impl Debug) -> String {
    let names = format!("{flags:?}");
    let names = names.split(" | ").filter(|name| !name.is_empty());
    let names: Vec<_> = names.map(|name| format!("VK_{prefix}_{name}_BIT")).collect();
    if names.is_empty() { "0".into() } else { names.join(" |\n        ") }
}

/// They are in the header, not the library, because data in a DLL would need an import attribute.
fn image_states() -> String {
    let constants = STATES.map(|(name, state)| {
        format!(
            "static const AshfxImageState ASHFX_STATE_{name} = {{\n    \
             VK_IMAGE_LAYOUT_{:?},\n    {},\n    {}}};\n",
            state.layout(),
            flags("PIPELINE_STAGE", state.stage()),
            flags("ACCESS", state.access())
        )
    });
    format!("// The usual image states. `UNDEFINED` is for entry only.\n{}\n", constants.concat())
}

fn generate() -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut config = cbindgen::Config::from_file(root.join("cbindgen.toml")).expect("a valid file");
    config.after_includes =
        Some(format!("\n#define ASHFX_VERSION \"{}\"", env!("CARGO_PKG_VERSION")));
    let builder = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs"));
    let mut bytes = Vec::new();
    builder.generate().expect("source that parses").write(&mut bytes);
    // cbindgen's own trailer would go outside the include guard.
    let guard_end = "#endif  /* ASHFX_H */";
    String::from_utf8_lossy(&bytes).replace(guard_end, &(image_states() + guard_end))
}

#[test]
fn the_header_is_not_stale() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/ashfx.h");
    let generated = generate();
    if env::var_os("ASHFX_UPDATE_HEADER").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let header = fs::read_to_string(path).unwrap();
    assert!(header.lines().eq(generated.lines()), "ashfx.h is stale: run scripts/update-header");
}
