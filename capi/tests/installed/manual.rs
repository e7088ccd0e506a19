//! The C in the manual compiles as strict C99.

use std::{fs, path::Path, process::Command};

use crate::run;

/// Declares what the examples take from their host.
const OPENING: &str = "#include <ashfx.h>
void manual(VkInstance instance, VkPhysicalDevice physical_device, VkDevice device, VkImage image,
            VkFormat format, VkExtent2D extent, VkCommandBuffer commands, double seconds,
            const void *bytes, size_t size)
";

#[test]
fn the_c_in_the_manual_compiles() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("../docs/c-api.md")).unwrap();
    let examples: Vec<_> = page.split("```").filter_map(|part| part.strip_prefix("c\n")).collect();
    assert!(examples.len() >= 4, "{examples:#?}");

    // Each example is a block inside the one before, so it can use that one's names, or hide them.
    let program = format!("{OPENING}{{\n{}{}\n", examples.join("{\n"), "}".repeat(examples.len()));
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual.c");
    fs::write(&path, program).unwrap();
    let flags = ["-std=c99", "-pedantic-errors", "-Wall", "-Werror", "-fsyntax-only"];
    run(Command::new("cc").args(flags).arg("-I").arg(root.join("include")).arg(path));
}
