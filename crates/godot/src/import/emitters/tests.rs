use std::{collections::BTreeMap, rc::Rc};

use toml::Value as Toml;

use crate::import::{Importer, Layer, Node, Object, Value};

fn object(class: &str, properties: &[(&str, Value)]) -> Object {
    let properties: BTreeMap<_, _> =
        properties.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
    Object { class: class.into(), properties, ..Object::default() }
}

fn resource(class: &str, properties: &[(&str, Value)]) -> Value {
    Value::Resource(Rc::new(object(class, properties)))
}

fn node(name: &str, class: &str, properties: &[(&str, Value)]) -> Node {
    let object = object(class, properties);
    Node { name: name.into(), path: name.into(), object, children: Vec::new() }
}

fn gpu(process: &[(&str, Value)]) -> Node {
    node(
        "Gpu",
        "GPUParticles2D",
        &[("process_material", resource("ParticleProcessMaterial", process))],
    )
}

fn cpu(properties: &[(&str, Value)]) -> Node {
    node("Cpu", "CPUParticles2D", properties)
}

fn of(numbers: &[f64]) -> Value {
    if let [one] = *numbers { Value::Number(one) } else { Value::Numbers(numbers.into()) }
}

/// The layers and the notes of the first of these children of a root.
fn convert(children: Vec<Node>) -> (Vec<Layer>, Vec<String>) {
    let scene = Rc::new(Node { children, ..node(".", "Node2D", &[]) });
    let mut importer = Importer { scene: scene.clone(), chosen: ".".into(), ..Importer::default() };
    (importer.emitter(&scene.children[0]).unwrap(), importer.notes)
}

fn flattened(value: &Toml) -> Vec<f64> {
    match value {
        Toml::Float(number) => vec![*number],
        Toml::Integer(number) => vec![*number as f64],
        Toml::Array(items) => items.iter().flat_map(flattened).collect(),
        Toml::Table(table) => table.values().flat_map(flattened).collect(),
        _ => Vec::new(),
    }
}

/// No numbers stand for a key that is not set.
#[track_caller]
fn assert_keys(node: Node, expected: &[(&str, &[f64])]) {
    let layer = convert(vec![node]).0.remove(0);
    for &(key, expected) in expected {
        let found = layer.get(key).map(flattened).unwrap_or_default();
        let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.001);
        assert!(is_near && found.len() == expected.len(), "{key}: {found:?}, not {expected:?}");
    }
}

#[test]
fn births_fill_the_share_of_a_lifetime_that_is_not_explosive() {
    let emitter = cpu(&[
        ("amount", of(&[20.0])),
        ("lifetime", of(&[2.0])),
        ("lifetime_randomness", of(&[0.25])),
        ("explosiveness", of(&[0.75])),
    ]);
    assert_keys(
        emitter,
        &[
            ("count", &[20.0]),
            ("burst_time", &[0.5]),
            ("period", &[2.0]),
            ("lifetime", &[1.5, 2.0]),
        ],
    );
}

#[test]
fn each_kind_of_node_has_its_own_gravity() {
    assert_keys(cpu(&[]), &[("gravity", &[0.0, 980.0])]);
    assert_keys(gpu(&[]), &[("gravity", &[0.0, 98.0])]);
    assert_keys(gpu(&[("gravity", of(&[2e-12; 3]))]), &[("gravity", &[])]);
}

#[test]
fn only_a_process_material_decodes_its_color() {
    let grey = [("color", of(&[0.5; 4]))];
    assert_keys(cpu(&grey), &[("color", &[0.5; 4])]);
    assert_keys(gpu(&grey), &[("color", &[0.214, 0.214, 0.214, 0.5])]);
}

#[test]
fn a_range_that_has_one_end_past_the_others_default_is_a_constant() {
    assert_keys(cpu(&[("scale_amount_min", of(&[3.0]))]), &[("size", &[3.0])]);
    assert_keys(cpu(&[("scale_amount_min", of(&[0.5]))]), &[("size", &[0.5, 1.0])]);
}

#[test]
fn turns_in_2d_are_against_the_clock() {
    let emitter = cpu(&[("angle_max", of(&[30.0])), ("orbit_velocity_min", of(&[0.5]))]);
    assert_keys(emitter, &[("angle", &[-30.0, 0.0]), ("orbit", &[-180.0])]);
}

#[test]
fn a_nodes_scale_reaches_sizes_and_forces_only_in_local_coordinates() {
    let scaled =
        |is_local| cpu(&[("scale", of(&[2.0; 2])), ("local_coords", Value::Bool(is_local))]);
    assert_keys(scaled(false), &[("size", &[0.5]), ("gravity", &[0.0, 490.0])]);
    assert_keys(scaled(true), &[("size", &[1.0]), ("gravity", &[0.0, 980.0])]);
}

#[test]
fn an_uneven_scale_is_not_inherited_outside_local_coordinates() {
    let scaled =
        |is_local| cpu(&[("scale", of(&[2.0, 0.5])), ("local_coords", Value::Bool(is_local))]);
    let inherits = |is_local| convert(vec![scaled(is_local)]).0[0].get("inherit_scale").cloned();
    assert_eq!([inherits(false), inherits(true)], [Some(false.into()), None]);
    assert_keys(scaled(false), &[("size", &[1.0]), ("gravity", &[0.0, 980.0])]);
}

#[test]
fn friction_is_a_quadratic_drag() {
    let emitter = gpu(&[
        ("particle_flag_damping_as_friction", Value::Bool(true)),
        ("damping_min", of(&[2.0])),
        ("damping_max", of(&[4.0])),
    ]);
    assert_keys(emitter, &[("quadratic_drag", &[0.1, 0.2]), ("drag", &[]), ("damping", &[])]);
}

#[test]
fn a_flat_emitter_with_depth_accelerates_round_gravity() {
    let pulled = |gravity: [f64; 3]| {
        gpu(&[("gravity", of(&gravity)), ("tangential_accel_min", of(&[50.0]))])
    };
    let keys = ["tangential_acceleration", "tangential_axis"];
    assert_keys(pulled([0.0, 98.0, 0.0]), &[(keys[0], &[50.0]), (keys[1], &[0.0, -1.0])]);
    assert_keys(pulled([0.0, 0.0, 98.0]), &[(keys[0], &[-50.0]), (keys[1], &[])]);
    let notes = |gravity| convert(vec![pulled(gravity)]).1.len();
    assert_eq!([notes([0.0, 98.0, 0.0]), notes([0.0, 98.0, 98.0])], [0, 1]);
}

#[test]
fn the_stretch_of_an_orbit_is_noted_only_under_an_uneven_scale() {
    let notes = |scale: [f64; 2]| {
        let mut emitter = gpu(&[
            ("gravity", of(&[0.0; 3])),
            ("orbit_velocity_min", of(&[1.0])),
            ("orbit_velocity_curve", resource("CurveXYZTexture", &[])),
        ]);
        emitter.object.properties.insert("scale".into(), of(&scale));
        convert(vec![emitter]).1.len()
    };
    assert_eq!([notes([2.0, 2.0]), notes([2.0, 1.0])], [0, 1]);
}

#[test]
fn scale_over_velocity_spans_the_length_of_its_range() {
    let emitter = gpu(&[
        ("scale_over_velocity_min", of(&[20.0])),
        ("scale_over_velocity_max", of(&[100.0])),
        ("scale_over_velocity_curve", resource("CurveTexture", &[])),
    ]);
    assert_keys(emitter, &[("full_speed", &[80.0]), ("size", &[1.0])]);
}

#[test]
fn a_trail_is_a_mesh_that_ends_at_its_last_joint() {
    let mut emitter = gpu(&[]);
    let trail = [("trail_enabled", Value::Bool(true)), ("trail_sections", of(&[2.0]))];
    emitter.object.properties.extend(trail.map(|(name, value)| (name.into(), value)));
    assert_keys(emitter, &[("streak", &[0.2]), ("mesh", &[1.0, 2.0])]);
}

#[test]
fn emission_points_are_read_from_a_picture_of_floats() {
    let bytes = [3.0f32, -4.0, 5.0, 6.0, 0.0, 0.0].map(f32::to_le_bytes);
    let bytes = bytes.as_flattened().iter().map(|&it| f64::from(it)).collect();
    let text = |it: &str| Value::Text(it.into());
    let data = vec![(text("data"), Value::Numbers(bytes)), (text("format"), text("RGFloat"))];
    let image = resource("Image", &[("data", Value::Map(data))]);
    let emitter = gpu(&[
        ("emission_shape", of(&[4.0])),
        ("emission_point_count", of(&[2.0])),
        ("emission_point_texture", resource("ImageTexture", &[("image", image)])),
    ]);
    assert_keys(emitter, &[("points", &[3.0, -4.0, 5.0, 6.0])]);
}

#[test]
fn what_cannot_be_carried_over_is_noted() {
    let custom =
        node("Custom", "GPUParticles2D", &[("process_material", resource("ShaderMaterial", &[]))]);
    let source = node("Source", "GPUParticles2D", &[("sub_emitter", Value::Text("../Gpu".into()))]);
    for (nodes, layer_count, words) in [
        (vec![custom], 0, "`particles` shader"),
        (vec![gpu(&[]), source], 0, "a sub-emitter"),
        (vec![gpu(&[("collision_mode", of(&[1.0]))])], 1, "collisions"),
    ] {
        let (layers, notes) = convert(nodes);
        assert_eq!((layers.len(), notes.len()), (layer_count, 1), "{notes:?}");
        assert!(notes[0].contains(words), "{notes:?}");
    }
}
