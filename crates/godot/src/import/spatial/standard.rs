//! `StandardMaterial3D` and `ORMMaterial3D`, as a shader with only the features that one uses.
//! Its uniforms have the names of the material's properties.

use super::program::{Program, sampler_hints};
use crate::import::{Object, Value};

/// What a mesh with no material is drawn with.
pub(super) const DEFAULT: &str =
    "shader_type spatial;\n\nvoid fragment() {\n\tALBEDO = vec3(0.6);\n\tMETALLIC = 0.2;\n}\n";

/// The switches of features that show under an ambient light, and that are not carried over.
pub(super) const LEFT_OUT: [(&str, &str); 5] = [
    ("uv1_triplanar", "triplanar mapping"),
    ("heightmap_enabled", "a height map"),
    ("detail_enabled", "a detail texture"),
    ("albedo_texture_msdf", "a signed distance field"),
    ("stencil_mode", "a stencil"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Geometry {
    Triangles,
    /// The quads of `Model::points`.
    Points,
}

pub(super) struct Standard<'a> {
    material: &'a Object,
    pub program: Program,
    /// The properties that are uniforms, with their defaults.
    pub values: Vec<(&'static str, Value)>,
    /// The properties that are samplers.
    pub textures: Vec<&'static str>,
}

impl<'a> Standard<'a> {
    /// If it `fades`, it has the uniform `transparency`, which is the node's.
    pub fn new(material: &'a Object, geometry: Geometry, fades: bool) -> Self {
        let mut it =
            Self { material, program: Program::default(), values: vec![], textures: vec![] };
        it.render_modes(geometry);
        it.vertices(geometry);
        it.albedo();
        if material.whole("shading_mode", 1) != 0 {
            it.lighting();
        }
        it.alpha();
        if fades {
            it.program.uniform("float transparency".into());
            it.program.fragment("ALPHA *= 1.0 - transparency;");
        }
        it
    }

    fn is_on(&self, switch: &str) -> bool {
        self.material.flag(switch, false)
    }

    fn number(&mut self, name: &'static str, default: f64) {
        self.program.uniform(format!("float {name}"));
        self.values.push((name, Value::Number(default)));
    }

    fn vector(&mut self, name: &'static str, default: f64) {
        self.program.uniform(format!("vec3 {name}"));
        self.values.push((name, Value::Numbers(vec![default; 3])));
    }

    fn color(&mut self, name: &'static str, grey: f64) {
        self.program.uniform(format!("vec4 {name} : source_color"));
        self.values.push((name, Value::Numbers(vec![grey, grey, grey, 1.0])));
    }

    /// The expression that reads a texture, if the material has it.
    fn sample(&mut self, name: &'static str) -> Option<String> {
        self.material.resource(name)?;
        let filter = self.material.whole("texture_filter", 3);
        let hints = sampler_hints(filter, self.material.flag("texture_repeat", true));
        let is_color = matches!(name, "albedo_texture" | "emission_texture");
        let color = if is_color { "source_color, " } else { "" };
        self.program.uniform(format!("sampler2D {name} : {color}{hints}"));
        self.textures.push(name);
        Some(format!("texture({name}, UV)"))
    }

    /// The expression for the channel of a texture that the material chooses, or for white.
    fn channel(&mut self, name: &'static str) -> String {
        let Some(texel) = self.sample(name) else { return "1.0".into() };
        match self.material.whole(&format!("{name}_channel"), 0) {
            1 => format!("{texel}.g"),
            2 => format!("{texel}.b"),
            3 => format!("{texel}.a"),
            4 => format!("dot({texel}.rgb, vec3(1.0 / 3.0))"),
            _ => format!("{texel}.r"),
        }
    }

    fn render_modes(&mut self, geometry: Geometry) {
        let choose = |name, modes: &[&'static str]| {
            let index = usize::try_from(self.material.whole(name, 0)).ok()?;
            modes.get(index.checked_sub(1)?).copied()
        };
        let modes = [
            choose("blend_mode", &["blend_add", "blend_sub", "blend_mul", "blend_premul_alpha"]),
            match geometry {
                Geometry::Triangles => choose("cull_mode", &["cull_front", "cull_disabled"]),
                Geometry::Points => Some("cull_disabled"),
            },
            match self.is_on("refraction_enabled") {
                true => Some("depth_draw_always"),
                false => choose("depth_draw_mode", &["depth_draw_always", "depth_draw_never"]),
            },
            self.is_on("no_depth_test").then_some("depth_test_disabled"),
            (self.material.whole("transparency", 0) == 4).then_some("depth_prepass_alpha"),
            (self.material.whole("shading_mode", 1) == 0).then_some("unshaded"),
            self.is_on("disable_ambient_light").then_some("ambient_light_disabled"),
        ];
        self.program.modes.extend(modes.into_iter().flatten());
    }

    fn vertices(&mut self, geometry: Geometry) {
        let material = self.material;
        if self.is_on("vertex_color_use_as_albedo") && self.is_on("vertex_color_is_srgb") {
            self.program.vertex(
                "vec3 curved = pow((max(COLOR.rgb, vec3(0.0)) + 0.055) / 1.055, vec3(2.4));
                COLOR.rgb = mix(COLOR.rgb / 12.92, curved, step(vec3(0.04045), COLOR.rgb));",
            );
        }
        let is_textured =
            ["albedo_texture", "emission_texture", "normal_texture", "refraction_texture"]
                .iter()
                .any(|name| material.resource(name).is_some());
        if is_textured && geometry != Geometry::Points {
            self.vector("uv1_scale", 1.0);
            self.vector("uv1_offset", 0.0);
            self.program.vertex("UV = UV * uv1_scale.xy + uv1_offset.xy;");
        }
        let billboard = material.whole("billboard_mode", 0);
        let grid = ["particles_anim_h_frames", "particles_anim_v_frames"];
        if billboard == 3
            && geometry != Geometry::Points
            && grid.iter().any(|it| material.whole(it, 1) > 1)
        {
            grid.into_iter().for_each(|name| self.number(name, 1.0));
            self.flipbook();
        }
        self.program.billboard(billboard, self.is_on("billboard_keep_scale"));
        if self.is_on("grow") {
            self.number("grow_amount", 0.0);
            self.program.vertex("VERTEX += NORMAL * grow_amount;");
        }
        if self.is_on("fixed_size") {
            self.program.fixed_size();
        }
        if geometry == Geometry::Points {
            self.number("point_size", 1.0);
            self.program.vertex(
                "vec4 point = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
                point.xy += (2.0 * UV - 1.0) * point_size / VIEWPORT_SIZE * point.w;
                POSITION = point;",
            );
        }
    }

    fn flipbook(&mut self) {
        self.program.vertex(
            "vec2 grid = vec2(particles_anim_h_frames, particles_anim_v_frames);
            float frame = floor(INSTANCE_CUSTOM.z * grid.x * grid.y);",
        );
        self.program.vertex(match self.is_on("particles_anim_loop") {
            true => "frame -= grid.x * grid.y * floor((frame + 0.5) / (grid.x * grid.y));",
            false => "frame = clamp(frame, 0.0, grid.x * grid.y - 1.0);",
        });
        self.program.vertex(
            "float row = floor((frame + 0.5) / grid.x);
            UV = (UV + vec2(frame - row * grid.x, row)) / grid;",
        );
    }

    fn albedo(&mut self) {
        self.color("albedo_color", 1.0);
        let factors = [
            Some("albedo_color".into()),
            self.sample("albedo_texture"),
            self.is_on("vertex_color_use_as_albedo").then(|| "COLOR".into()),
        ];
        let product = factors.into_iter().flatten().collect::<Vec<_>>().join(" * ");
        self.program.fragment(format!("vec4 surface = {product};\nALBEDO = surface.rgb;"));
    }

    /// What an unshaded material ignores.
    fn lighting(&mut self) {
        if self.material.class == "ORMMaterial3D" {
            // With no texture, Godot reads white.
            let texel = self.sample("orm_texture").unwrap_or_else(|| "vec4(1.0)".into());
            self.program.fragment(format!("vec4 orm = {texel};\nMETALLIC = orm.b;"));
            if self.is_on("ao_enabled") {
                self.program.fragment("AO = orm.r;");
            }
        } else {
            if self.material.number("metallic", 0.0) != 0.0 {
                self.number("metallic", 0.0);
                let texel = self.channel("metallic_texture");
                self.program.fragment(format!("METALLIC = metallic * {texel};"));
            }
            if self.is_on("ao_enabled") {
                let texel = self.channel("ao_texture");
                self.program.fragment(format!("AO = {texel};"));
            }
        }
        if self.is_on("emission_enabled") {
            self.color("emission", 0.0);
            self.number("emission_energy_multiplier", 1.0);
            let multiplies = self.material.whole("emission_operator", 0) == 1;
            let glow = match (self.sample("emission_texture"), multiplies) {
                (Some(texel), true) => format!("emission.rgb * {texel}.rgb"),
                (Some(texel), false) => format!("(emission.rgb + {texel}.rgb)"),
                // With no texture, Godot reads black.
                (None, true) => "vec3(0.0)".into(),
                (None, false) => "emission.rgb".into(),
            };
            self.program.fragment(format!("EMISSION = {glow} * emission_energy_multiplier;"));
        }
    }

    fn alpha(&mut self) {
        let transparency = self.material.whole("transparency", 0);
        let distance_fade = self.material.whole("distance_fade_mode", 0);
        if self.is_on("refraction_enabled") {
            self.refraction();
        } else if transparency != 0
            || distance_fade == 1
            || self.is_on("shadow_to_opacity")
            || self.is_on("proximity_fade_enabled")
        {
            self.program.fragment("ALPHA = surface.a;");
        }
        if self.is_on("shadow_to_opacity") {
            // It is only as opaque as the ambient light that it reflects, and an unshaded one has none.
            let is_lit =
                self.material.whole("shading_mode", 1) != 0 && !self.is_on("disable_ambient_light");
            self.program.fragment(match is_lit {
                true => "ALPHA = min(ALPHA, length(ALBEDO));",
                false => "ALPHA = 0.0;",
            });
        }
        if transparency == 2 {
            self.number("alpha_scissor_threshold", 0.5);
            self.program.fragment("ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;");
        } else if transparency == 3 {
            self.number("alpha_hash_scale", 1.0);
            self.program.fragment("ALPHA_HASH_SCALE = alpha_hash_scale;");
        }
        if self.is_on("proximity_fade_enabled") {
            self.number("proximity_fade_distance", 1.0);
            let behind = self.surface_at("SCREEN_UV");
            self.program.fragment(format!(
                "vec4 behind = {behind};
                ALPHA *= smoothstep(0.0, proximity_fade_distance, VERTEX.z - behind.z / behind.w);"
            ));
        }
        if distance_fade != 0 {
            self.distance_fade(distance_fade);
        }
    }

    /// `mode` is Godot's: by alpha, dithered by each pixel's distance, or dithered by the object's.
    fn distance_fade(&mut self, mode: i64) {
        // The range may run either way.
        self.number("distance_fade_min_distance", 0.0);
        self.number("distance_fade_max_distance", 10.0);
        // Godot counts the w of an object's place in its distance.
        let place = if mode == 3 { "vec4(NODE_POSITION_VIEW, 1.0)" } else { "VERTEX" };
        self.program.fragment(format!(
            "float range = distance_fade_max_distance - distance_fade_min_distance;
            float shown = smoothstep(0.0, 1.0, (length({place}) - distance_fade_min_distance) / range);"
        ));
        self.program.fragment(match mode {
            1 => "ALPHA *= shown;",
            // The threshold is Jimenez's interleaved gradient noise, as in Godot.
            _ => {
                "float threshold = fract(52.9829189 * fract(dot(FRAGCOORD.xy, vec2(0.06711056, 0.00583715))));
                if (shown < max(threshold, 0.001)) discard;"
            }
        });
    }

    /// The expression for the homogeneous place, in the view's space, at the depth that `uv` has.
    fn surface_at(&mut self, uv: &str) -> String {
        self.program.uniform("sampler2D depth : hint_depth_texture, filter_nearest".into());
        format!("INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, texture(depth, {uv}).r, 1.0)")
    }

    fn refraction(&mut self) {
        self.program.fragment("vec3 bend = NORMAL;");
        if self.is_on("normal_enabled")
            && let Some(texel) = self.sample("normal_texture")
        {
            self.number("normal_scale", 1.0);
            self.program.fragment(format!(
                "vec2 slope = 2.0 * {texel}.xy - 1.0;
                float rise = sqrt(max(1.0 - dot(slope, slope), 0.0));
                bend = normalize(mix(NORMAL, TANGENT * slope.x + BINORMAL * slope.y + NORMAL * rise, normal_scale));"
            ));
        }
        self.number("refraction_scale", 0.05);
        let strength = self.channel("refraction_texture");
        // The screen's blurred levels cost passes, so a smooth material does without them.
        let (filter, level) = if self.material.number("roughness", 1.0) > 0.0 {
            self.number("roughness", 1.0);
            ("linear_mipmap", "8.0 * roughness")
        } else {
            ("linear", "0.0")
        };
        self.program.uniform(format!("sampler2D screen : hint_screen_texture, filter_{filter}"));
        // It bends less towards what is within a unit behind it, and not at all towards what is in front.
        let found = self.surface_at("bent");
        self.program.fragment(format!(
            "vec2 bent = SCREEN_UV - bend.xy * {strength} * refraction_scale;
            vec4 found = {found};
            vec2 seen = mix(SCREEN_UV, bent, smoothstep(0.0, 1.0, VERTEX.z - found.z / found.w));
            EMISSION += textureLod(screen, seen, {level}).rgb * (1.0 - surface.a);
            ALBEDO *= surface.a;
            ALPHA = 1.0;"
        ));
    }
}
