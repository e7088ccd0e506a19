//! The manual's tables of parameters are written from the effects' descriptions.

use std::{env, fs, path::Path};

use crate::{
    effect::{EffectInstance, Loader, Parameter, ParameterKind, Registry, Varies},
    error::{Result, as_typed},
    handle::{ShaderId, TextureId},
    limits::MAX_COORDINATE,
    resources::{ShaderDesc, TextureDesc},
};

/// The descriptions need no assets.
struct NoAssets;

impl Registry for NoAssets {
    unsafe fn add_shader(&mut self, _: &ShaderDesc<'_>) -> Result<ShaderId> {
        Ok(ShaderId::default())
    }

    unsafe fn add_shader_on_demand(&mut self, _: ShaderDesc<'static>) -> ShaderId {
        ShaderId::default()
    }

    fn add_texture(&mut self, _: &TextureDesc<'_>) -> Result<TextureId> {
        Ok(TextureId::default())
    }
}

fn default(parameter: &Parameter) -> String {
    match (parameter.kind(), parameter.default_value()) {
        (_, None) => String::new(),
        (ParameterKind::Toggle, Some([number])) => (*number != 0.0).to_string(),
        (_, Some([number])) => match parameter.accepts.choices.get(*number as usize) {
            Some(name) => format!("`{name}`"),
            None => number.to_string(),
        },
        (_, Some(numbers)) => {
            format!("({})", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
        }
    }
}

fn limits(parameter: &Parameter) -> String {
    let [min, max] = parameter.accepts.limits.map(|limit| as_typed(limit.into()));
    match parameter.kind() {
        _ if !parameter.accepts.choices.is_empty() => {
            format!("`{}`", parameter.accepts.choices.join("`, `"))
        }
        ParameterKind::Toggle => String::new(),
        ParameterKind::Texture => "A texture".into(),
        ParameterKind::Rgb | ParameterKind::Rgba if min == 0.0 => "A colour".into(),
        _ if min <= -f64::from(MAX_COORDINATE) => String::new(),
        _ if max >= f64::from(MAX_COORDINATE) => format!("{min} or more"),
        _ => format!("{min} to {max}"),
    }
}

fn takes(parameter: &Parameter) -> String {
    let varies = match parameter.varies().curve_key() {
        _ if parameter.varies() == Varies::No => return limits(parameter),
        Some(key) => format!("`random`, `{key}`"),
        None => "`random`".into(),
    };
    format!("{}; {varies}", limits(parameter)).trim_start_matches("; ").into()
}

fn table(effect: &EffectInstance) -> String {
    let row = |it: &Parameter| {
        format!("| `{}` | {} | {} | {} |\n", it.name(), default(it), takes(it), it.about())
    };
    let rows: String = effect.described().iter().map(row).collect();
    format!("| Parameter | Default | Takes | Meaning |\n|---|---|---|---|\n{rows}")
}

#[test]
fn each_effect_has_its_table() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    for load in super::ALL {
        let effect = load(&mut Loader::new(&mut NoAssets)).unwrap().template;
        // An effect may have a page of its own.
        let own_page = Some(docs.join(effect.kind()).with_extension("md")).filter(|it| it.exists());
        let path = own_page.unwrap_or(docs.join("effects.md"));
        let written = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let mut page = written.clone();
        let marker = format!("<!-- parameters of {} -->\n", effect.kind());
        let start = page.find(&marker).unwrap_or_else(|| panic!("no {marker}")) + marker.len();
        let rows = page[start..].split_inclusive('\n').take_while(|line| line.starts_with('|'));
        page.replace_range(start..start + rows.map(str::len).sum::<usize>(), &table(&effect));
        match env::var_os("ASHFX_UPDATE_MANUAL") {
            Some(_) => fs::write(path, page).unwrap(),
            None => assert!(page == written, "{path:?} is stale: run scripts/update-manual"),
        }
    }
}
