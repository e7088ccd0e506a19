//! The text of a generated `spatial` shader, and the parts that materials and sprites share.

#[derive(Default)]
pub(super) struct Program {
    pub modes: Vec<&'static str>,
    uniforms: Vec<String>,
    vertex: Vec<&'static str>,
    fragment: Vec<String>,
}

impl Program {
    pub fn uniform(&mut self, declaration: String) {
        if !self.uniforms.contains(&declaration) {
            self.uniforms.push(declaration);
        }
    }

    pub fn vertex(&mut self, lines: &'static str) {
        self.vertex.push(lines);
    }

    pub fn fragment(&mut self, lines: impl Into<String>) {
        self.fragment.push(lines.into());
    }

    /// `mode` is Godot's `BillboardMode`: off, enabled, about y, or for particles.
    pub fn billboard(&mut self, mode: i64, keeps_scale: bool) {
        self.vertex(match mode {
            1 => "mat3 axes = mat3(INV_VIEW_MATRIX);",
            2 => {
                "vec3 up = vec3(0.0, 1.0, 0.0);
                vec3 right = normalize(cross(up, INV_VIEW_MATRIX[2].xyz));
                mat3 axes = mat3(right, up, cross(right, up));"
            }
            3 => {
                "vec2 turn = vec2(cos(INSTANCE_CUSTOM.x), sin(INSTANCE_CUSTOM.x));
                mat3 axes = mat3(INV_VIEW_MATRIX);
                axes = mat3(axes * vec3(turn.x, -turn.y, 0.0), axes * vec3(turn.yx, 0.0), axes[2]);"
            }
            _ => return,
        });
        if keeps_scale {
            self.vertex(
                "axes[0] *= length(MODEL_MATRIX[0].xyz);
                axes[1] *= length(MODEL_MATRIX[1].xyz);
                axes[2] *= length(MODEL_MATRIX[2].xyz);",
            );
        }
        self.vertex(
            "mat4 facing = mat4(vec4(axes[0], 0.0), vec4(axes[1], 0.0), vec4(axes[2], 0.0), MODEL_MATRIX[3]);
            MODELVIEW_MATRIX = VIEW_MATRIX * facing;
            MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);",
        );
    }

    /// Keeps its size on the screen at any distance.
    pub fn fixed_size(&mut self) {
        self.vertex(
            "bool is_orthographic = PROJECTION_MATRIX[3][3] != 0.0;
            VERTEX *= is_orthographic ? 1.0 / abs(PROJECTION_MATRIX[1][1]) : -MODELVIEW_MATRIX[3].z;",
        );
    }

    pub fn text(&self) -> String {
        let mut text = String::from("shader_type spatial;\n");
        if !self.modes.is_empty() {
            text += &format!("render_mode {};\n", self.modes.join(", "));
        }
        if !self.uniforms.is_empty() {
            text.push('\n');
            text.extend(self.uniforms.iter().map(|it| format!("uniform {it};\n")));
        }
        for (name, body) in
            [("vertex", self.vertex.join("\n")), ("fragment", self.fragment.join("\n"))]
        {
            if !body.is_empty() {
                let lines: String = body.lines().map(|it| format!("\t{}\n", it.trim())).collect();
                text += &format!("\nvoid {name}() {{\n{lines}}}\n");
            }
        }
        text
    }
}

/// The hints of a sampler, for Godot's `BaseMaterial3D.TextureFilter`.
pub(super) fn sampler_hints(filter: i64, repeats: bool) -> String {
    let filter = match filter {
        0 => "nearest",
        1 => "linear",
        2 | 4 => "nearest_mipmap",
        _ => "linear_mipmap",
    };
    format!("filter_{filter}, repeat_{}", if repeats { "enable" } else { "disable" })
}
