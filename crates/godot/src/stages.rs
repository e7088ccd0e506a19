//! What the engine does before and after `vertex()` and `fragment()`, in any shader and in a
//! `canvas_item` one.

use ashfx_shader::{Blend, Stage, bindings::LevelKind, pragmas::Pragmas};

use super::{
    builtins::{self, Builtin},
    canvas_particle,
    emit::{self, Code, Varying},
    names::mangled,
    source::{Result, Sources},
    syntax::{Kind, Numeric, Scalar, Shader},
};
use crate::{Surface, Version, limits::MAX_VARYINGS};

/// The file that the GLSL compiler blames for text that the user did not write.
const GENERATED: &str = "\n#line 1 \"ashfx\"\n";

/// What a fragment stage needs to read the screen.
pub(super) const SCREEN: &str = concat!(include_str!("fragment.glsl"), include_str!("screen.glsl"));
const SPRITE: &str = include_str!("sprite.glsl");

/// Each of Godot's blend modes, with what it makes of the shader's `color` and the screen `below`.
#[rustfmt::skip]
const BLEND_MODES: [(&str, Blend, &str); 6] = [
    ("blend_mix", Blend::Over, "mix(below, vec4(color.rgb, 1.0), color.a)"),
    ("blend_add", Blend::Add, "below + color * color.a"),
    ("blend_sub", Blend::Subtract, "below - color * color.a"),
    ("blend_mul", Blend::Multiply, "below * color"),
    ("blend_premul_alpha", Blend::Premultiplied, "color + below * (1.0 - color.a)"),
    ("blend_disabled", Blend::Replace, "color"),
];
const OTHER_MODES: [&str; 4] =
    ["unshaded", "light_only", "skip_vertex_transform", "world_vertex_coords"];

pub(super) struct Glsl {
    pub fragment: String,
    pub vertex: Option<String>,
    pub pragmas: Pragmas,
}

/// The GLSL that passes values from one stage to the next.
#[derive(Default)]
pub(super) struct Links {
    pub outputs: String,
    pub writes: String,
    pub inputs: String,
    pub reads: String,
    /// How many locations they take, after that of `ashfx_uv`.
    locations: usize,
}

pub(super) struct Engine<'a> {
    pub shader: &'a Shader,
    pub version: Version,
    pub surface: Surface,
}

pub(super) fn write(
    shader: &Shader,
    version: Version,
    surface: Surface,
    sources: &Sources,
) -> Result<Glsl> {
    if let Some(place) = shader.kind_place.filter(|_| surface == Surface::Mesh) {
        return place.refuse("a `canvas_item` shader is flat; a mesh needs a `spatial` one");
    }
    let is_known =
        |mode: &str| OTHER_MODES.contains(&mode) || BLEND_MODES.iter().any(|it| it.0 == mode);
    if let Some(mode) = shader.render_modes.iter().find(|it| !is_known(&it.text)) {
        return mode.place.refuse(format!("a `canvas_item` shader has no render mode `{mode}`"));
    }
    emit::check_helpers(shader, sources, version)?;
    let engine = Engine { shader, version, surface };
    let fragment = emit::write(shader, sources, version, Stage::Fragment)?;
    let needs_vertex = shader.functions.iter().any(|it| &*it.name.text == "vertex")
        || shader.has_mode("skip_vertex_transform")
        || fragment.used.contains("REGION_RECT")
        || engine.is_on_particles();
    let mut vertex =
        needs_vertex.then(|| emit::write(shader, sources, version, Stage::Vertex)).transpose()?;
    let mut displacement = None;
    if let Some(code) = vertex.as_mut().filter(|_| engine.is_on_particles()) {
        code.used.insert("COLOR".into());
        displacement = (!engine.moves_vertex(code)).then_some(0.0);
    }
    let links = vertex.as_ref().map(|it| links(it, &fragment)).transpose()?.unwrap_or_default();

    let chosen = BLEND_MODES.into_iter().find(|(mode, ..)| shader.has_mode(mode));
    let (_, blend, blended) = chosen.unwrap_or(BLEND_MODES[0]);
    Ok(Glsl {
        vertex: vertex.map(|code| engine.vertex(&code, &links)),
        fragment: engine.fragment(&fragment, &links, blend, blended),
        pragmas: Pragmas {
            blend: Some(blend),
            displacement,
            hints: fragment.uniforms.hints,
            is_sprite_shader: true,
            ..Pragmas::default()
        },
    })
}

/// Links the vertex colour, the region, and the varyings that both stages use.
fn links(vertex: &Code<'_>, fragment: &Code<'_>) -> Result<Links> {
    let mut links = Links::default();
    if vertex.used.contains("COLOR") {
        links.add("vec4", "COLOR", "COLOR", "smooth");
    }
    if fragment.used.contains("REGION_RECT") {
        links.add("vec4", "ashfx_region_()", "REGION_RECT", "flat");
    }
    links.add_varyings(vertex, fragment)?;
    Ok(links)
}

impl Links {
    /// Those that both stages use.
    pub fn add_varyings(&mut self, vertex: &Code<'_>, fragment: &Code<'_>) -> Result<()> {
        for Varying { name, shape, is_flat } in &vertex.varyings {
            let Some(of) = shape.numeric() else {
                return name.place.refuse(format!("the varying `{name}` cannot be a struct"));
            };
            if !vertex.used.contains(&name.text) || !fragment.used.contains(&name.text) {
                continue;
            }
            let count = shape.length.unwrap_or(1);
            if self.locations + count * of.columns > MAX_VARYINGS as usize {
                return name.place.refuse(format!(
                    "with `{name}` the varyings take over {MAX_VARYINGS} vectors"
                ));
            }
            let interpolation =
                if *is_flat || of.scalar != Scalar::Float { "flat" } else { "smooth" };
            for index in 0..count {
                let element = shape.length.map(|_| format!("[{index}]")).unwrap_or_default();
                let variable = mangled(&name.text) + &element;
                self.add(&shape.base, &variable, &variable, interpolation);
            }
        }
        Ok(())
    }

    /// Passes the vertex stage's `value` to the fragment stage's `variable`.
    pub fn add(&mut self, of: &str, value: &str, variable: &str, interpolation: &str) {
        let location = 1 + self.locations;
        self.locations += Numeric::named(of).map_or(1, |it| it.columns);
        // No `bool` can pass between stages.
        let passed = of.replace("bool", "int").replace("bvec", "ivec");
        let link = format!("ashfx_link_{location}");
        let layout = format!("layout(location = {location}) {interpolation}");
        self.outputs += &format!("{layout} out {passed} {link};\n");
        self.inputs += &format!("{layout} in {passed} {link};\n");
        self.writes += &format!("    {link} = {passed}({value});\n");
        self.reads += &format!("    {variable} = {of}({link});\n");
    }
}

impl Engine<'_> {
    fn is_on_particles(&self) -> bool {
        self.surface == Surface::Particles
    }

    fn sprite_slot(&self) -> usize {
        if self.is_on_particles() { canvas_particle::SPRITE_SLOT } else { 0 }
    }

    fn moves_vertex(&self, code: &Code<'_>) -> bool {
        code.used.contains("VERTEX") || self.shader.has_mode("skip_vertex_transform")
    }

    /// What a stage starts with: the library's `includes`, the samplers, and its `own` GLSL.
    pub fn head(&self, includes: &[&str], own: &[&str]) -> String {
        let (number, levels) = match self.version {
            Version::Three => (3, LevelKind::Godot3),
            Version::Four => (4, LevelKind::Godot4),
        };
        let (levels, sprite_slot) = (levels.image_name(), self.sprite_slot());
        let includes =
            includes.iter().map(|it| format!("#include \"{it}\"\n")).collect::<Vec<_>>().concat();
        let (textures, own) = (include_str!("textures.glsl"), own.concat());
        format!(
            "#define ASHFX_OWN_PARTICLE_VARYINGS_\n{includes}#define ASHFX_VERSION_ {number}\n\
            #define ASHFX_LEVELS_ {levels}\n#define ASHFX_SPRITE_SLOT_ {sprite_slot}\n{textures}{own}"
        )
    }

    /// The built-in variables that a stage needs.
    pub fn variables(
        &self,
        stage: Stage,
        code: &Code<'_>,
    ) -> impl Iterator<Item = &'static Builtin> {
        let always: &[_] = match (self.shader.kind, stage) {
            (Kind::CanvasItem, Stage::Vertex) => &["VERTEX", "UV"],
            (Kind::CanvasItem, Stage::Fragment) => &["COLOR"],
            (Kind::Spatial, _) => &[],
        };
        builtins::variables(self.shader.kind).iter().filter(move |it| {
            (always.contains(&it.name) || code.used.contains(it.name))
                && it.is_in(self.version, stage)
        })
    }

    /// A whole stage. The built-in variables get their values between the two parts of its `main`.
    pub fn stage(&self, stage: Stage, code: &Code<'_>, head: &str, main: [&str; 2]) -> String {
        let mut declarations = String::new();
        let mut starts = String::new();
        for it in self.variables(stage, code) {
            declarations += &format!("{} {};\n", it.of, it.name);
            starts += &format!("    {} = {};\n", it.name, it.start);
        }
        let textures = code.uniforms.textures(self.sprite_slot());
        let block = code.uniforms.block();
        let (text, [before, after]) = (&code.text, main);
        format!(
            "#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : require{GENERATED}\
            {head}{textures}{block}{declarations}{text}{GENERATED}\
            void main() {{\n{before}{starts}{after}}}\n"
        )
    }

    fn vertex(&self, code: &Code<'_>, links: &Links) -> String {
        let to_world = match self.version {
            Version::Three => "ashfx_local_to_pixels_()",
            _ => "ashfx_local_to_world_()",
        };
        let mut main = String::new();
        if self.is_on_particles() {
            main += &canvas_particle::set_variables(code);
        }
        if self.shader.has_mode("world_vertex_coords")
            && !self.shader.has_mode("skip_vertex_transform")
        {
            main += &format!("    VERTEX = ashfx_apply_({to_world}, VERTEX);\n");
        }
        main += &format!("    {}\n", code.call);
        if self.shader.has_mode("world_vertex_coords")
            || self.shader.has_mode("skip_vertex_transform")
        {
            main += &format!("    VERTEX = ashfx_apply_(inverse({to_world}), VERTEX);\n");
        }
        // The size of a lent sprite is not known beforehand, so a needless way through it would
        // widen the draw's bounds.
        let place =
            if self.moves_vertex(code) { "ashfx_to_place_(VERTEX)" } else { "ashfx_corner_()" };
        main += &format!("    gl_Position = ashfx_quad_to_clip({place});\n    ashfx_uv = UV;\n");
        let (include, quad, first) = if self.is_on_particles() {
            main += canvas_particle::HIDE_DEAD;
            (canvas_particle::INCLUDE, canvas_particle::QUAD, canvas_particle::MAKE)
        } else {
            ("ashfx_quad.glsl", include_str!("canvas_quad.glsl"), "")
        };
        let head =
            self.head(&[include], &[SPRITE, quad, include_str!("vertex.glsl"), &links.outputs]);
        self.stage(Stage::Vertex, code, &head, [first, &(main + &links.writes)])
    }

    fn fragment(&self, code: &Code<'_>, links: &Links, blend: Blend, blended: &str) -> String {
        let is_three = self.version == Version::Three;
        let mut main = links.reads.clone();
        if !(is_three && self.shader.mentions_color) {
            main += "    COLOR *= ashfx_clamped(TEXTURE, ashfx_uv);\n";
        }
        main += &format!("    {}\n", code.call);
        if is_three && !self.shader.mentions_modulate {
            main += "    COLOR *= ashfx_modulate();\n";
        }
        if self.shader.has_mode("light_only") {
            main += "    discard;\n";
        }
        // The hardware would blend such a target in other values than Godot does.
        main += "    vec4 color = ashfx_in_range_(ashfx_finite(COLOR));\n";
        main += "    if (ashfx_linear_target || ashfx_hdr10_target) {\n";
        if self.is_on_particles() {
            main += canvas_particle::to_target(blend);
        } else {
            if blended.contains("below") {
                main += "        vec4 below = ashfx_seen_(ashfx_screen_nearest(ashfx_pixel()));\n";
            }
            main += &format!("        color = ashfx_from_godot_(ashfx_in_range_({blended}));\n");
        }
        main += "    }\n    ashfx_color = color;\n";
        let head = self.head(&["ashfx_godot.glsl"], &[SPRITE, SCREEN, &links.inputs]);
        self.stage(Stage::Fragment, code, &head, ["", &main])
    }
}
