//! Crowded scenes of every built-in effect. A seed gives the same text on every machine.

const HEAD: &str = "version = 1\nsize = [320, 190]\n";

/// Thin turned sprites, whose edges have pixels of mixed samples, under one wave that reads them.
pub fn resolve_probe() -> String {
    let mut scene = format!("{HEAD}background = 'backdrop.png'\n");
    for degrees in [17, 52, 80, 115, 155] {
        scene += &format!(
            "[[effect]]\nkind = 'sprite'\ncenter = [160, 95]\nsize = [120, 2.5]\n\
             rotation = {degrees}\nsprite = 'noise-rg.png'\n"
        );
    }
    scene + "[[effect]]\nkind = 'shockwave'\ncenter = [160, 95]\nsize = [90, 90]\nstrength = 0.3\n"
}

pub fn scene(seed: u64) -> String {
    let mut writer = Writer { state: seed, text: HEAD.into() };
    writer.one_of("background", &["'backdrop.png'", "'noise-rg.png'"]);
    writer.one_of("viewport", &["[0, 0, 320, 190]", "[0, 0, 291, 177]", "[13, 7, 291, 177]"]);
    writer.number("time", 0.05, 0.4);
    writer.line("camera = { eye = [0, 8, 12], look_at = [0, 0, 0] }");
    if writer.chance(0.3) {
        writer.line("view.pivot = [160, 95]");
        writer.number("view.scale", 0.5, 2.0);
        writer.number("view.rotation", -180.0, 180.0);
    }
    for _ in 0..writer.between(8.0, 24.0) as u32 {
        writer.line("\n[[effect]]");
        writer.effect();
    }
    writer.text
}

struct Writer {
    state: u64,
    text: String,
}

impl Writer {
    fn effect(&mut self) {
        match self.between(0.0, 20.0) as u32 {
            0..=5 => self.shockwave(),
            6..=9 => self.cloak(),
            10..=11 => {
                self.line("kind = 'sprite'");
                self.one_of("blend", &["'over'", "'add'", "'multiply'"]);
                if self.chance(0.5) {
                    self.position();
                    self.numbers("size", &[(1.0, 6.0); 2]);
                } else {
                    self.quad();
                }
            }
            12..=13 => self.manga(),
            14..=15 => {
                self.line("kind = 'blur'");
                self.quad();
                self.number("sigma", 0.5, 20.0);
            }
            16 => {
                self.line("kind = 'whirlpool'\ncells = 12");
                // No two lie in one plane, where depth would tie.
                self.numbers("origin", &[(-4.0, 4.0), (-2.0, 0.0), (-4.0, 4.0)]);
                self.numbers("extent", &[(3.0, 12.0); 2]);
                self.sometimes("sun = [1, 2, 1]\nshore_foam = 0.5");
            }
            17 => {
                self.line("kind = 'trail'\nresolution = [40, 30]\nbrush_radius = 6");
                self.rect();
                self.line("brush_path = [[0, 100, 40], [0.4, 200, 90]]");
                self.sometimes("inverted = true\nrefraction = 4");
            }
            18 => {
                self.line("kind = 'clip'\nclip = 'explosion.ashfx'");
                self.center();
                self.number("scale", 0.05, 0.3);
            }
            _ => {
                self.line("kind = 'shake'");
                self.number("pixels", 1.0, 10.0);
            }
        }
    }

    fn shockwave(&mut self) {
        self.line("kind = 'shockwave'");
        if self.chance(0.25) {
            self.position();
            self.number("diameter", 1.0, 10.0);
        } else {
            self.quad();
        }
        self.number("strength", 0.0, 1.0);
        self.number("radius", 0.1, 1.0);
        self.one_of("width", &["0.1", "0.3", "0.5"]);
        self.sometimes("mask = 'ring.png'");
        self.sometimes("rim = 0.6\nfringe = 0.4");
    }

    fn cloak(&mut self) {
        self.line("kind = 'cloak'");
        if self.chance(0.3) {
            self.one_of("mesh", &["'cube'", "'sphere'", "'torus'"]);
            self.position();
            self.numbers("angles", &[(-180.0, 180.0); 3]);
            self.numbers("scale", &[(1.0, 6.0); 3]);
        } else {
            self.quad();
            self.sometimes("sprite = 'figure.png'");
        }
        self.number("progress", 0.0, 1.0);
        self.number("distortion_strength", 0.0, 1.5);
        self.sometimes("edge_glow = 2\nshimmer = 1");
    }

    fn manga(&mut self) {
        self.line("kind = 'manga'");
        // Over the whole screen, a full impact would hide the rest.
        let is_panel = self.chance(0.6);
        self.number("impact", 0.05, if is_panel { 1.0 } else { 0.4 });
        if is_panel {
            self.rect();
        }
        self.numbers("focus", &[(-0.5, 1.5); 2]);
        self.number("zoom_strength", 0.0, 0.19);
        self.sometimes("antialias = true\nhalftone = 4\noutline = 1");
    }

    /// It may hang off any edge.
    fn center(&mut self) {
        self.numbers("center", &[(-20.0, 340.0), (-20.0, 210.0)]);
    }

    fn quad(&mut self) {
        self.center();
        let longest = if self.chance(0.2) { 300.0 } else { 100.0 };
        self.numbers("size", &[(1.0, longest); 2]);
        if self.chance(0.5) {
            self.number("rotation", -180.0, 180.0);
        }
    }

    fn rect(&mut self) {
        self.numbers("rect", &[(-20.0, 200.0), (-20.0, 100.0), (40.0, 200.0), (40.0, 150.0)]);
    }

    fn position(&mut self) {
        self.numbers("position", &[(-8.0, 8.0), (0.0, 4.0), (-6.0, 6.0)]);
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    fn sometimes(&mut self, lines: &str) {
        if self.chance(0.3) {
            self.line(lines);
        }
    }

    fn one_of(&mut self, key: &str, values: &[&str]) {
        let value = values[self.between(0.0, values.len() as f64) as usize];
        self.line(&format!("{key} = {value}"));
    }

    fn number(&mut self, key: &str, least: f64, most: f64) {
        let value = self.between(least, most);
        self.line(&format!("{key} = {value:.3}"));
    }

    fn numbers(&mut self, key: &str, ranges: &[(f64, f64)]) {
        let value = |&(least, most): &(f64, f64)| format!("{:.3}", self.between(least, most));
        let values: Vec<_> = ranges.iter().map(value).collect();
        self.line(&format!("{key} = [{}]", values.join(", ")));
    }

    fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    /// Below `most`. The generator is SplitMix64.
    fn between(&mut self, least: f64, most: f64) -> f64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let unit = f64::from(((bits ^ (bits >> 31)) >> 32) as u32) / 2_f64.powi(32);
        least + (most - least) * unit
    }
}
