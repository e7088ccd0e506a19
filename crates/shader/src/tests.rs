//! `ashfx.glsl` against the table of bindings, and linked modules against `spirv-val`.

use std::{fs, mem::offset_of, path::Path, process::Command};

use ash::vk::DescriptorType as Type;

use super::{
    Compiler, DebugInfo,
    bindings::{self, Constants, Content, DECLARED_SAMPLERS, DrawBlock, TABLE, ViewBlock},
    link::{Delivery, link},
    reflect::{Interface, ResourceKind, Stage},
    spirv::{self, decoration, op},
};
use crate::limits::MAX_TEXTURES;

fn compile_with(body: &str, debug_info: DebugInfo) -> Vec<u32> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.frag");
    fs::write(&path, format!("#version 450\n#include \"ashfx.glsl\"\n{body}")).unwrap();
    let includes = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders-glsl/include");
    let compiler = Compiler::with_includes_in(&includes).unwrap();
    spirv::words(&compiler.compile_file(&path, debug_info, &mut |_, _| {}).unwrap()).unwrap()
}

fn compile(body: &str) -> Vec<u32> {
    compile_with(body, DebugInfo::Names)
}

fn assert_valid(words: &[u32]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytemuck::cast_slice(words)).unwrap();
    let mut validator = Command::new("spirv-val");
    let output = validator.args(["--target-env", "vulkan1.1"]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The value of a decoration on the thing or the member that is called `name`.
fn decorated(words: &[u32], name: &str, kind: u32) -> u32 {
    let instructions = spirv::instructions(words).unwrap();
    let named = instructions.iter().filter_map(|it| match it.opcode {
        op::NAME => Some((op::DECORATE, it.operands.split_at(1))),
        op::MEMBER_NAME => Some((op::MEMBER_DECORATE, it.operands.split_at(2))),
        _ => None,
    });
    let mut named = named.filter(|(_, (_, text))| spirv::text(text) == name);
    let value = named.find_map(|(opcode, (subject, _))| {
        let start = [subject, &[kind]].concat();
        let mut decorations = instructions.iter().filter(|it| it.opcode == opcode);
        decorations.find_map(|it| it.operands.strip_prefix(start.as_slice()))
    });
    value.unwrap()[0]
}

#[test]
fn the_include_declares_exactly_the_table() {
    let textures: String =
        (0..MAX_TEXTURES).map(|slot| format!("ASHFX_TEXTURE({slot}, slot_{slot});\n")).collect();
    let words = compile(&format!("{textures}void main() {{ ashfx_color = vec4(1); }}"));
    let mut resources = Interface::read(&words).unwrap().resources;
    resources.sort_by_key(|it| it.binding);
    assert!(resources.iter().all(|it| it.set == 0 && bindings::provides(it, Stage::Fragment)));
    assert_eq!(resources[0].kind, ResourceKind::UniformBlock(size_of::<ViewBlock>() as u32));

    let declared: Vec<_> = resources.into_iter().map(|it| (it.binding, it.name)).collect();
    let expected = TABLE.iter().filter_map(|row| match row.content {
        Content::Parameters | Content::TextureSampler { .. } => None,
        Content::Texture { slot } if row.name.is_empty() => {
            Some((row.number, format!("slot_{slot}")))
        }
        _ => Some((row.number, row.name.to_owned())),
    });
    let samplers = DECLARED_SAMPLERS.iter().map(|it| (it.number, it.name.to_owned()));
    let mut expected: Vec<_> = expected.chain(samplers).collect();
    expected.sort();
    assert_eq!(declared, expected);

    for (member, offset) in [
        ("view_projection", offset_of!(ViewBlock, view_projection)),
        ("origin", offset_of!(ViewBlock, origin)),
        ("size", offset_of!(ViewBlock, size)),
        ("inverse_size", offset_of!(ViewBlock, inverse_size)),
        ("time", offset_of!(ViewBlock, time)),
        ("nearness_sign", offset_of!(ViewBlock, nearness_sign)),
        ("white_level", offset_of!(ViewBlock, white_level)),
        ("inverse_white_level", offset_of!(ViewBlock, inverse_white_level)),
        ("source_white_level", offset_of!(ViewBlock, source_white_level)),
        ("world_x_axis", offset_of!(ViewBlock, world_x_axis)),
        ("inverse_world_x_axis", offset_of!(ViewBlock, inverse_world_x_axis)),
        ("world_origin", offset_of!(ViewBlock, world_origin)),
        ("scale", offset_of!(ViewBlock, scale)),
        ("rotation", offset_of!(ViewBlock, rotation)),
        ("from_eye", offset_of!(ViewBlock, from_eye)),
        ("last_tap_", offset_of!(ViewBlock, last_tap)),
        ("empty_slots", offset_of!(DrawBlock, empty_slots)),
        ("first_texture_size", offset_of!(DrawBlock, first_texture_size)),
        ("near_fade", offset_of!(DrawBlock, near_fade)),
        ("quad_size", offset_of!(DrawBlock, quad_size)),
        ("cell", offset_of!(DrawBlock, cell)),
        ("modulate", offset_of!(DrawBlock, modulate)),
        ("flips", offset_of!(DrawBlock, flips)),
        ("linear_slots", offset_of!(DrawBlock, linear_slots)),
        ("straight_slots", offset_of!(DrawBlock, straight_slots)),
        ("nearest_slots", offset_of!(DrawBlock, nearest_slots)),
    ] {
        assert_eq!(decorated(&words, member, decoration::OFFSET) as usize, offset, "{member}");
    }
    const SPEC_ID: u32 = 1;
    for (name, offset) in [
        ("ashfx_linear_target", offset_of!(Constants, linear_target)),
        ("ashfx_variant", offset_of!(Constants, variant)),
        ("ashfx_premultiplied_target", offset_of!(Constants, premultiplied_target)),
        ("ashfx_float_target", offset_of!(Constants, float_target)),
        ("ashfx_hdr10_target", offset_of!(Constants, hdr10_target)),
    ] {
        let entry = Constants::ENTRIES.iter().find(|it| it.offset as usize == offset).unwrap();
        assert_eq!(decorated(&words, name, SPEC_ID), entry.constant_id, "{name}");
    }
}

#[test]
fn the_table_is_within_the_least_limits_of_vulkan_1_1() {
    for (kind, least_limit) in [
        (Type::SAMPLED_IMAGE, 16),
        (Type::SAMPLER, 16),
        (Type::UNIFORM_BUFFER_DYNAMIC, 8),
        (Type::STORAGE_BUFFER_DYNAMIC, 4),
    ] {
        let count = TABLE.iter().filter(|row| row.content.descriptor_type() == kind).count();
        assert!(count <= least_limit, "{kind:?}");
    }
}

#[test]
fn a_texture_in_a_set_of_its_own_moves_to_its_binding() {
    let words = compile(
        "layout(set = 3, binding = 0) uniform texture2D old; ASHFX_TEXTURE(1, new);
        void main() { ashfx_color = ashfx_clamped(old, ashfx_uv) * ashfx_clamped(new, ashfx_uv); }",
    );
    let linked = link(&words, Delivery::PushConstants).unwrap();
    assert_valid(&linked);
    for (name, binding) in [("old", 18), ("new", 17), ("ashfx_screen_copy", 1)] {
        assert_eq!(decorated(&linked, name, decoration::DESCRIPTOR_SET), 0);
        assert_eq!(decorated(&linked, name, decoration::BINDING), binding);
    }
    assert_eq!(link(&linked, Delivery::PushConstants).unwrap(), linked);
}

#[test]
fn a_large_block_becomes_a_valid_storage_buffer() {
    let mut words = compile(
        "struct Light { vec3 color; float weights[3]; };
        layout(push_constant) uniform P { mat3 turn; Light lights[20]; float last; } block;
        void main() {
            Light light = block.lights[int(ashfx_uv.x * 19.0)];
            ashfx_color = vec4(block.turn * light.color, light.weights[2] + block.last);
        }",
    );
    const VERSION_1_0: u32 = 0x0001_0000;
    words[1] = VERSION_1_0;
    let linked = link(&words, Delivery::Spilled).unwrap();
    assert_valid(&linked);
    assert_eq!(Interface::read(&linked).unwrap().block_size, 0, "no push constants are left");
    assert_eq!(decorated(&linked, "block", decoration::BINDING), bindings::SPILLED_PARAMETERS);
}

#[test]
fn each_pair_of_a_texture_and_a_sampler_gets_its_own_binding() {
    let pair = |body: &str| {
        super::samplers::pair(&compile(&format!(
            "ASHFX_TEXTURE(0, a); ASHFX_TEXTURE(5, b); {body}"
        )))
    };
    let (paired, uses) = pair(
        "vec4 given(texture2D any) { return ashfx_clamped(any, ashfx_uv); }
        void main() {
            ashfx_color = given(a) + ashfx_clamped(a, ashfx_uv) + ashfx_clamped(a, -ashfx_uv)
                + ashfx_repeated(a, ashfx_uv) + ashfx_sprite(b, ashfx_uv);
        }",
    )
    .unwrap();
    assert_valid(&paired);
    let mut slots: Vec<_> = uses.iter().map(|it| it.slot).collect();
    slots.sort();
    assert_eq!(slots, [None, Some(0), Some(0), Some(5)]);
    let both = pair(
        "void main() { ashfx_color = ashfx_sprite(a, ashfx_uv) + ashfx_nearest(a, ashfx_uv); }",
    );
    assert!(both.unwrap_err().contains("two slots"));
}

#[test]
fn a_module_that_is_cut_off_at_any_word_is_refused() {
    let main = "void main() { ashfx_color = ashfx_screen(ashfx_pixel() + ashfx_noise(ashfx_uv)); }";
    let plain = compile_with(main, DebugInfo::Names);
    let with_source = compile_with(main, DebugInfo::Source);
    let mut nameless = plain[..spirv::HEADER_WORDS].to_vec();
    for it in spirv::instructions(&plain).unwrap().iter().filter(|it| it.opcode != op::NAME) {
        nameless.push(spirv::first_word(it.opcode, it.operands.len()));
        nameless.extend(it.operands);
    }
    for words in [plain, with_source, nameless] {
        assert!(Interface::read(&words).is_some());
        assert!((0..words.len()).all(|length| Interface::read(&words[..length]).is_none()));
    }
}
