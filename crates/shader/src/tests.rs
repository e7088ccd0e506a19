//! `ashfx.glsl` against the table of bindings, and linked modules against `spirv-val`.

use std::{fs, mem::offset_of, path::Path, process::Command};

use ash::vk::DescriptorType as Type;

use spirv::{Decoration, Op};

use crate::{
    Compiler, DebugInfo, LightOutput, ParsedStage, Stage,
    bindings::{self, Constants, Content, DECLARED_SAMPLERS, DrawBlock, TABLE, ViewBlock},
    bounds::{LazyBounds, VertexBounds},
    limits::{MAX_PUSH_BYTES, MAX_TEXTURES},
    link::{self, Delivery},
    module::{Module, Rewrite, Subject, text},
    resource::ResourceKind,
};

fn compile_with(body: &str, debug_info: DebugInfo) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.frag");
    fs::write(&path, format!("#version 450\n#include \"ashfx.glsl\"\n{body}")).unwrap();
    let includes = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders-glsl/include");
    let compiler = Compiler::with_includes_in(&includes).unwrap();
    compiler.compile_file(&path, debug_info, &mut |_, _| {}).unwrap()
}

fn compile(body: &str) -> ParsedStage {
    ParsedStage::parse(&compile_with(body, DebugInfo::Names)).unwrap()
}

fn parse(words: &[u32]) -> Option<ParsedStage> {
    ParsedStage::parse(bytemuck::cast_slice(words))
}

fn assert_valid(words: &[u32]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytemuck::cast_slice(words)).unwrap();
    let mut validator = Command::new("spirv-val");
    let output = validator.args(["--target-env", "vulkan1.1"]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// The value of a decoration on the thing or the member that is called `name`.
fn decorated(module: &Module, name: &str, kind: Decoration) -> u32 {
    let things = module.all(Op::Name).map(|it| (it.operands[0].into(), &it.operands[1..]));
    let members = module
        .all(Op::MemberName)
        .map(|it| (Subject::member(it.operands[0], it.operands[1] as usize), &it.operands[2..]));
    let mut named = things.chain(members).filter(|(_, operands)| text(operands) == name);
    named.find_map(|(subject, _)| module.annotations.decoration(subject, kind)).unwrap()
}

#[test]
fn the_include_declares_exactly_the_table() {
    let textures: String =
        (0..MAX_TEXTURES).map(|slot| format!("ASHFX_TEXTURE({slot}, slot_{slot});\n")).collect();
    let stage = compile(&format!("{textures}void main() {{ ashfx_color = vec4(1); }}"));
    let mut resources = stage.resources.clone();
    resources.sort_by_key(|it| it.binding);
    assert!(resources.iter().all(|it| it.set == 0 && it.is_provided(Stage::Fragment)));
    assert_eq!(resources[0].kind, ResourceKind::UniformBlock(size_of::<ViewBlock>() as u32));

    let declared: Vec<_> = resources.into_iter().map(|it| (it.binding, it.name)).collect();
    let expected = TABLE.iter().filter_map(|row| match row.content {
        Content::Parameters | Content::TextureSampler { .. } => None,
        Content::Generated | Content::GeneratedData => None,
        _ if row.number == bindings::CURVES => None,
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
        ("anchor_", offset_of!(ViewBlock, anchor)),
        ("anchor_pixel_", offset_of!(ViewBlock, anchor_pixel)),
        ("empty_slots", offset_of!(DrawBlock, empty_slots)),
        ("first_texture_size", offset_of!(DrawBlock, first_texture_size)),
        ("tap_scale_", offset_of!(DrawBlock, cell_taps.scale)),
        ("tap_origin_", offset_of!(DrawBlock, cell_taps.origin)),
        ("tap_least_", offset_of!(DrawBlock, cell_taps.least)),
        ("tap_most_", offset_of!(DrawBlock, cell_taps.most)),
        ("tap_spread_", offset_of!(DrawBlock, cell_taps.spread)),
        ("tap_coarser_inset_", offset_of!(DrawBlock, cell_taps.coarser_inset)),
        ("tap_level_", offset_of!(DrawBlock, cell_taps.level)),
        ("tap_coarser_share_", offset_of!(DrawBlock, cell_taps.coarser_share)),
        ("vertex_offset_", offset_of!(DrawBlock, vertex_offset)),
        ("near_fade", offset_of!(DrawBlock, near_fade)),
        ("quad_size", offset_of!(DrawBlock, quad_size)),
        ("cell", offset_of!(DrawBlock, cell)),
        ("modulate", offset_of!(DrawBlock, modulate)),
        ("flips", offset_of!(DrawBlock, flips)),
        ("linear_slots", offset_of!(DrawBlock, linear_slots)),
        ("straight_slots", offset_of!(DrawBlock, straight_slots)),
        ("nearest_slots", offset_of!(DrawBlock, nearest_slots)),
    ] {
        assert_eq!(
            decorated(&stage.module, member, Decoration::Offset) as usize,
            offset,
            "{member}"
        );
    }
    for (name, offset) in [
        ("ashfx_linear_target", offset_of!(Constants, linear_target)),
        ("ashfx_variant", offset_of!(Constants, variant)),
        ("ashfx_premultiplied_target", offset_of!(Constants, premultiplied_target)),
        ("ashfx_float_target", offset_of!(Constants, float_target)),
        ("ashfx_hdr10_target", offset_of!(Constants, hdr10_target)),
        ("ashfx_is_tilted", offset_of!(Constants, is_tilted)),
        ("ashfx_is_point", offset_of!(Constants, is_point)),
    ] {
        let entry = Constants::ENTRIES.iter().find(|it| it.offset as usize == offset).unwrap();
        assert_eq!(decorated(&stage.module, name, Decoration::SpecId), entry.constant_id, "{name}");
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
        // The limit on images is for each stage. That for a whole set is six times as high.
        for stage in [ash::vk::ShaderStageFlags::VERTEX, ash::vk::ShaderStageFlags::FRAGMENT] {
            let counts = |it: Content| kind != Type::SAMPLED_IMAGE || it.stages().contains(stage);
            let rows = TABLE.iter().filter(|row| row.content.descriptor_type() == kind);
            assert!(rows.filter(|row| counts(row.content)).count() <= least_limit, "{kind:?}");
        }
    }
}

#[test]
fn a_large_block_becomes_a_valid_storage_buffer() {
    let stage = compile(
        "struct Light { vec3 color; float weights[3]; };
        layout(push_constant) uniform P { mat3 turn; Light lights[20]; float last; } block;
        void main() {
            Light light = block.lights[int(ashfx_uv.x * 19.0)];
            ashfx_color = vec4(block.turn * light.color, light.weights[2] + block.last);
        }",
    );
    const VERSION_1_0: u32 = 0x0001_0000;
    let mut old = Rewrite::new(&stage.module);
    old.version = VERSION_1_0;
    let words = link::fragment(&parse(&old.words()).unwrap(), Delivery::Spilled).unwrap().words;
    assert_valid(&words);
    let linked = parse(&words).unwrap();
    assert_eq!(linked.parameters.size, 0, "no push constants are left");
    let binding = decorated(&linked.module, "block", Decoration::Binding);
    assert_eq!(binding, bindings::SPILLED_PARAMETERS);
}

#[test]
fn each_pair_of_a_texture_and_a_sampler_gets_its_own_binding() {
    let pair = |body: &str| {
        let stage = compile(&format!("ASHFX_TEXTURE(0, a); ASHFX_TEXTURE(5, b); {body}"));
        link::fragment(&stage, Delivery::PushConstants)
    };
    let linked = pair(
        "vec4 given(texture2D any) { return ashfx_clamped(any, ashfx_uv); }
        void main() {
            ashfx_color = given(a) + ashfx_clamped(a, ashfx_uv) + ashfx_clamped(a, -ashfx_uv)
                + ashfx_repeated(a, ashfx_uv) + ashfx_sprite(b, ashfx_uv);
        }",
    )
    .unwrap();
    assert_valid(&linked.words);
    let mut slots: Vec<_> = linked.samplers.iter().map(|it| it.slot).collect();
    slots.sort();
    assert_eq!(slots, [None, Some(0), Some(0), Some(5)]);
    let both = pair(
        "void main() { ashfx_color = ashfx_sprite(a, ashfx_uv) + ashfx_nearest(a, ashfx_uv); }",
    );
    assert!(both.err().unwrap().contains("two slots"));
}

#[test]
fn a_module_that_is_cut_off_at_any_word_is_refused() {
    let main = "void main() { ashfx_color = ashfx_screen(ashfx_pixel() + ashfx_noise(ashfx_uv)); }";
    let plain = compile_with(main, DebugInfo::Names);
    let with_source = compile_with(main, DebugInfo::Source);
    let module = ParsedStage::parse(&plain).unwrap().module;
    let mut nameless = Rewrite::new(&module);
    module.all(Op::Name).for_each(|name| nameless.remove(name.index));
    let nameless = bytemuck::cast_slice(&nameless.words()).to_vec();
    for bytes in [plain, with_source, nameless] {
        assert!(ParsedStage::parse(&bytes).is_some());
        let mut lengths = (0..bytes.len()).step_by(4);
        assert!(lengths.all(|length| ParsedStage::parse(&bytes[..length]).is_none()));
    }
}

/// It reads the screen, needs a second sampler, and returns from two places.
const EVERY_REWRITE: &str = "ASHFX_TEXTURE(0, a); ASHFX_TEXTURE(1, b);
    layout(push_constant) uniform P { mat2 turn; vec2 steps[3]; };
    void main() {
        ashfx_color = ashfx_clamped(a, ashfx_uv) * ashfx_clamped(b, ashfx_uv);
        if (ashfx_uv.x < 0.5) return;
        for (int i = 0; i < 3; i++) ashfx_color += ashfx_screen(ashfx_pixel() + turn * steps[i]);
    }";

#[test]
fn each_epilogue_is_valid_on_top_of_the_other_rewrites() {
    let linked = link::fragment(&compile(EVERY_REWRITE), Delivery::Spilled).unwrap();
    let epilogue = linked.epilogue.unwrap();
    let stores = |words: &[u32]| parse(words).unwrap().module.all(Op::Store).count();
    let outputs = [LightOutput::Kept, LightOutput::Relative, LightOutput::FromHdr10];
    let lights = outputs.map(|output| epilogue.to_light(output, crate::Blend::Premultiplied));
    for changed in lights.into_iter().chain([epilogue.carry_alpha().unwrap()]) {
        assert_valid(&changed);
        assert_eq!(stores(&changed), stores(&linked.words) + 2, "one for each return");
    }
}

#[test]
fn a_run_that_reuses_the_latest_gives_what_a_whole_one_does() {
    use crate::bounds::{Range, Registers};
    // It has more inputs than the 64 that are told apart.
    let stage = compile(
        "layout(push_constant) uniform Block { vec4 by[20]; } block;
        void main() {
            vec2 at = gl_FragCoord.xy;
            for (int i = 0; i < 20; i++) at = at * block.by[i].xy + sin(block.by[i].zw);
            ashfx_color = ashfx_screen(at);
        }",
    );
    let bounds = LazyBounds::of(&stage);
    let program = &bounds.get().program;
    let inputs = std::cell::RefCell::new(Vec::new());
    program.run(&mut Registers::default(), |input| {
        inputs.borrow_mut().push(input);
        Range::UNIT
    });
    assert!(inputs.borrow().len() > 64);
    let mut latest = Registers::default();
    let values = [Range::exactly(0.5), Range::exactly(0.0), Range::exactly(-0.0), Range::ANY];
    for moved in inputs.take() {
        for value in values.into_iter().chain([Range::UNIT.union(Range::ANY).clamped(0.0, 1.0)]) {
            let input = |it| if it == moved { value } else { Range::UNIT };
            let whole = format!("{:?}", program.run(&mut Registers::default(), input));
            assert!(format!("{:?}", program.run(&mut latest, input)) == whole, "{moved:?}");
        }
    }
}

#[test]
fn an_unknown_opcode_is_passed_on_and_gives_an_unknown_value() {
    const UNDEFINED_OPCODE: u32 = 0xfff0;
    let stage = compile("void main() { ashfx_color = ashfx_screen(vec2(1.0) + gl_FragCoord.xy); }");
    let reads_are_bounded = |stage: &ParsedStage| {
        let bounds = LazyBounds::of(stage);
        let mut registers = crate::bounds::Registers::default();
        let registers =
            bounds.get().program.run(&mut registers, |_| crate::bounds::Range::new(1.0, 2.0));
        assert!(bounds.get().given_up_at.is_none() && !bounds.get().reads.is_empty());
        bounds.get().reads.iter().all(|read| registers[read.pixel[0]].is_bounded())
    };
    assert!(reads_are_bounded(&stage));

    let mut words = Rewrite::new(&stage.module).words();
    let main = &stage.module.functions[&stage.module.main.as_ref().unwrap().function];
    let sum = stage.module.body(&main.blocks).find(|it| it.op == Op::FAdd).unwrap();
    let first_operand = words.windows(4).position(|it| it == sum.operands).unwrap();
    words[first_operand - 1] += UNDEFINED_OPCODE - Op::FAdd as u32;
    let unknown = parse(&words).unwrap();
    assert!(!reads_are_bounded(&unknown));
    assert_eq!(link::fragment(&unknown, Delivery::PushConstants).unwrap().words, words);
}

#[test]
fn no_damaged_word_causes_a_panic() {
    const ROUNDS: usize = 300;
    let whole = Rewrite::new(&compile(EVERY_REWRITE).module).words();
    let mut parsed = 0;
    for round in 0..ROUNDS {
        let mut words = whole.clone();
        let at = round * whole.len() / ROUNDS;
        words[at] = [0, u32::MAX, whole[at] ^ 1, whole[(at + 1) % whole.len()]][round % 4];
        let Some(stage) = parse(&words) else { continue };
        parsed += 1;
        VertexBounds::of(&stage, LazyBounds::of(&stage).get());
        if let Ok(link::LinkedFragment { epilogue: Some(epilogue), .. }) =
            link::fragment(&stage, Delivery::Spilled)
        {
            epilogue.to_light(LightOutput::FromHdr10, crate::Blend::Multiply);
            epilogue.carry_alpha();
        }
    }
    assert!((ROUNDS / 4..ROUNDS).contains(&parsed), "{parsed} were parsed");
}

const INDEXED: &str =
    "layout(push_constant) uniform P { float a[4]; mat2 m; vec4 v; int i; uint u; } p;
    int twice(int x) { return 2 * x; }
    void give(out int x) { x = int(ashfx_uv.x); }
    float entry(int at) { return p.a[at]; }
    int shared_index; void raise() { shared_index++; }";

#[test]
fn only_a_block_that_may_be_indexed_per_pixel_leaves_the_push_constants() {
    let _tables = Compiler::new(&[]);
    let delivery = |code: &str| {
        let main =
            format!("void main() {{ float x = 0.0; int k = 0; {code}; ashfx_color = vec4(x); }}");
        let stage = compile(&format!("{INDEXED} {main}"));
        let delivery = Delivery::of([&stage, &stage]);
        assert_valid(&link::fragment(&stage, delivery).unwrap().words);
        delivery
    };
    for code in [
        "x = p.a[2] * ashfx_uv.x",
        "x = p.a[twice(p.i)] * p.v[p.u] + entry(p.i) * ashfx_uv.x",
        "for (int n = 0; n < p.i; n++) x += p.a[n] * ashfx_screen(ashfx_pixel()).r",
        "float own[2] = float[](p.a[0], p.a[p.i]); x = own[int(ashfx_uv.x)]",
    ] {
        assert_eq!(delivery(code), Delivery::PushConstants, "{code}");
    }
    for code in [
        "x = p.a[int(gl_FragCoord.x)]",
        "x = p.m[int(ashfx_uv.x)].y",
        "x = p.v[twice(int(ashfx_uv.x))]",
        "x = entry(int(ashfx_screen(ashfx_pixel()).r))",
        "give(k); x = p.a[k]",
        "if (ashfx_uv.x > 0.5) k = 1; x = p.a[k]",
        "if (ashfx_uv.x > 0.5) raise(); x = p.a[shared_index]",
        "while (float(k) < ashfx_uv.x) k++; x = p.a[k]",
        "ivec2 pair = ivec2(0); pair[int(ashfx_uv.x)] = 1; x = p.a[pair.y]",
        "frexp(ashfx_uv.x, k); x = p.a[k]",
    ] {
        assert_eq!(delivery(code), Delivery::Spilled, "{code}");
    }
}

#[test]
fn every_dynamic_index_and_fetch_is_clamped() {
    let stage = compile(&format!(
        "{INDEXED} ASHFX_TEXTURE(0, t); float sized[ashfx_variant + 2u];
        void main() {{
            sized[1] = (p.v * 2.0)[p.i] + p.m[p.i][p.u] + p.a[ashfx_variant] + p.a[3];
            ashfx_color = texelFetchOffset(sampler2D(t, ashfx_clamp_sampler), ivec2(p.i), p.i, ivec2(1))
                + texelFetch(sampler2D(t, ashfx_clamp_sampler), ivec2(p.i), 0) + sized[p.i]
                + ashfx_screen(ashfx_pixel());
        }}"
    ));
    assert_eq!(stage.dynamic_indices.len(), 6);
    let linked = link::fragment(&stage, Delivery::Spilled).unwrap();
    assert_valid(&linked.epilogue.unwrap().carry_alpha().unwrap());
    let linked = parse(&linked.words).unwrap();
    let values = crate::module::Values::of(&linked.module);
    let texels = linked.module.all(Op::ImageFetch).map(|it| it.operands[3]);
    let used = linked.dynamic_indices.iter().map(|it| it.id).chain(texels);
    let sources: Vec<_> = used.map(|id| values.source(id).unwrap().op).collect();
    assert_eq!(sources, [[Op::ExtInst; 6].as_slice(), &[Op::ISub, Op::ExtInst]].concat());
}

#[test]
fn an_index_that_is_constant_or_vouched_for_pays_nothing() {
    let is_unchanged = |stage: &ParsedStage| {
        link::vertex(stage, Delivery::PushConstants, &mut Vec::new()).unwrap()
            == Rewrite::new(&stage.module).words()
    };
    let reading =
        |entry| compile(&format!("{INDEXED} void main() {{ ashfx_color = vec4({entry}); }}"));
    assert!(is_unchanged(&reading("p.a[3] + p.m[1][1]")));
    let dynamic = reading("p.a[p.i]");
    assert!(!is_unchanged(&dynamic));
    assert!(is_unchanged(&ParsedStage { guards_itself: true, ..dynamic }));
}

#[test]
fn alpha_is_a_shaders_own_unless_it_is_one_literal_at_the_end_of_a_colour() {
    let _tables = Compiler::new(&[]);
    let has_own_alpha = |code: &str| {
        let helpers = "void fade() { ashfx_color.a *= 0.5; } void give(out float a) { a = 0.5; }";
        let code = code.replace("OPAQUE", "ashfx_color = vec4(ashfx_uv, 0.0, 1.0)");
        compile(&format!("{helpers} void main() {{ {code}; }}")).has_own_alpha()
    };
    for code in [
        "OPAQUE",
        "OPAQUE; ashfx_color.g = ashfx_color.a",
        "OPAQUE; if (ashfx_uv.x > 0.5) ashfx_color = vec4(1.0)",
        "OPAQUE; gl_FragDepth = ashfx_uv.x",
    ] {
        assert!(!has_own_alpha(code), "{code}");
    }
    for code in [
        "ashfx_color = ashfx_uv.xyxy",
        "OPAQUE; ashfx_color.a = ashfx_uv.x",
        "OPAQUE; ashfx_color[3] = 0.0",
        "OPAQUE; ashfx_color.ga = ashfx_uv",
        "OPAQUE; ashfx_color[int(ashfx_uv.x)] = 0.0",
        "OPAQUE; ashfx_color *= 0.5",
        "OPAQUE; fade()",
        "OPAQUE; give(ashfx_color.a)",
        "OPAQUE; modf(ashfx_uv.x, ashfx_color.a)",
        "OPAQUE; if (ashfx_uv.x > 0.5) ashfx_color = vec4(0.0)",
    ] {
        assert!(has_own_alpha(code), "{code}");
    }
}

#[test]
fn opaque_uniforms_are_valid_for_every_kind_of_load() {
    let stage = compile(
        "struct Light { vec3 way; float powers[2]; };
        layout(push_constant) uniform P { mat3x2 turn; Light lights[2]; int index; bool is_on; };
        void main() {
            Light light = lights[index];
            if (is_on) ashfx_color = vec4(turn * light.way, light.powers[1], ashfx_time());
        }",
    );
    let linked = link::fragment(&stage, Delivery::PushConstants).unwrap().words;
    let opaque = crate::with_opaque_uniforms(&linked).unwrap();
    assert_valid(&opaque);
    let selects = |words| parse(words).unwrap().module.all(Op::Select).count();
    assert!(selects(&opaque) >= selects(&linked) + 9);
}

#[test]
fn flat_uniforms_are_valid_and_leave_only_what_has_no_fixed_place() {
    let stage = compile(
        "layout(push_constant) uniform P { vec3 way; int index; uvec2 bits; float powers[2]; };
        void main() {
            ashfx_color = vec4(way * powers[index], way.y + float(bits.y) + ashfx_time());
        }",
    );
    let fragment = link::fragment(&stage, Delivery::PushConstants).unwrap().words;
    let quad = ParsedStage::parse(include_bytes!("../../../shaders-spirv/quad.vert.spv")).unwrap();
    let vertex = link::vertex(&quad, Delivery::PushConstants, &mut Vec::new()).unwrap();
    let [vertex, fragment] = crate::with_flat_uniforms(&vertex, &fragment).unwrap();
    assert_valid(&vertex);
    assert_valid(&fragment);
    let module = parse(&fragment).unwrap().module;
    let values = crate::module::Values::of(&module);
    let classes = module.all(Op::Load).filter_map(|it| values.pointer(it.operands[2]));
    let blocks = [spirv::StorageClass::PushConstant as u32, spirv::StorageClass::Uniform as u32];
    assert_eq!(classes.filter(|(class, _)| blocks.contains(class)).count(), 1);
}

#[test]
fn only_a_loop_that_may_not_end_gets_a_budget() {
    let _tables = Compiler::new(&[]);
    let has_budget = |spirv: &[u8]| {
        let stage = ParsedStage::parse(spirv).unwrap();
        let words = link::vertex(&stage, Delivery::PushConstants, &mut Vec::new()).unwrap();
        assert_valid(&words);
        words != Rewrite::new(&stage.module).words()
    };
    let optimized = |spirv: &[u8]| {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, spirv).unwrap();
        let mut optimizer = Command::new("spirv-opt");
        optimizer.args(["-O", "-o", "-"]).arg(file.path()).output().unwrap().stdout
    };
    for (code, may_not_end) in [
        ("for (int i = 0; i < 9; i++) { x += s; if (x > 4.0) break; }", false),
        ("for (float t = 1.0; t >= 0.0; t -= 0.1) x += s", false),
        ("for (int i = 0; i < n; i++) x += s", true),
        ("for (int i = n; i < 9; i++) x += s", true),
        ("for (int i = 0; i < 9; i++) { x += s; i -= n; }", true),
        ("for (int i = 0; i < 9 && x < s; i += n) x += s", true),
        ("while (x < 2.0) x += s", true),
        ("do x += s; while (x < 2.0)", true),
        ("for (;;) { x += s; if (x < 1.0) continue; x *= s; if (x > 2.0) break; }", true),
        ("x = climb(x)", true),
    ] {
        let spirv = compile_with(
            &format!(
                "layout(push_constant) uniform P {{ float s; int n; }};
                float climb(float x) {{ for (;;) {{ x += s; if (x > 2.0) return x; }} }}
                void main() {{ float x = ashfx_uv.x; {code}; ashfx_color = vec4(x); }}"
            ),
            DebugInfo::Source,
        );
        assert_eq!(has_budget(&spirv), may_not_end, "{code}");
        assert_eq!(has_budget(&optimized(&spirv)), may_not_end, "optimized: {code}");
    }
}

#[test]
fn only_one_built_in_shader_vouches_for_an_index_into_push_constants() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shaders-spirv");
    let indexes_freely = |name: &String| {
        let stage = ParsedStage::parse(&fs::read(folder.join(name)).unwrap());
        stage.is_some_and(|it| it.indexes_parameters_freely && it.parameters.size <= MAX_PUSH_BYTES)
    };
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().display().to_string());
    // `builtin/support.rs` says why it is sound. Any other must index no push constant per pixel.
    assert_eq!(names.filter(indexes_freely).collect::<Vec<_>>(), ["trail_fall.frag.spv"]);
}

#[test]
fn a_fingerprint_changes_with_the_code_and_not_with_names_or_ids() {
    let code = "layout(push_constant) uniform Block { float pixels; };
        vec2 way() { return cos(vec2(3.0, 5.0) * ashfx_time()); }
        void main() { ashfx_color = ashfx_screen(ashfx_pixel() + pixels * way()); }";
    let of = |code: &str| crate::fingerprint(&compile_with(code, DebugInfo::Names)).unwrap();
    let expected = of(code);
    assert_eq!(crate::fingerprint(&compile_with(code, DebugInfo::Source)), Some(expected));
    assert_eq!(of(&code.replace("pixels", "far").replace("way", "path")), expected);
    // What comes first takes the first ids.
    assert_eq!(of(&format!("layout(constant_id = 9) const int unused = 7;\n{code}")), expected);
    for (old, new) in [
        ("5.0", "6.0"),
        ("3.0, 5.0", "5.0, 3.0"),
        ("cos", "sin"),
        (" + ", " - "),
        ("ashfx_time", "ashfx_scale"),
        ("ashfx_screen", "ashfx_screen_nearest"),
        ("way());", "way().yx);"),
        ("float pixels", "float other; float pixels"),
    ] {
        assert_ne!(of(&code.replace(old, new)), expected, "{new}");
    }
    assert_eq!(
        crate::fingerprint(&compile_with("void main() { discard; }", DebugInfo::Names)),
        None
    );
}
