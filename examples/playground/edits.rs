//! What was changed in the playground and is not in the scene's file. It outlives every reload.

use ashfx::{Keyframes, Layer, Parameters, scene::Scene};

/// Where a layer is in its scene.
#[derive(Clone, Copy, PartialEq)]
enum Seat {
    Effect(usize),
    Camera,
    View,
}

/// What the playground can change in a layer.
#[derive(Clone, PartialEq)]
enum Change {
    Enabled(bool),
    Value(String, Vec<f64>),
    Keyframes(String, Keyframes),
}

struct Edit {
    change: Change,
    /// Its layer as the file had it, to know it by after the file has changed.
    original: Layer,
    seat: Seat,
    /// Whether the file has lost its layer. It may come back, as with an editor's undo.
    is_homeless: bool,
}

type Layers = Vec<(Seat, Layer)>;

pub struct Edits {
    edits: Vec<Edit>,
    in_file: Layers,
    /// The layers when edits were last looked for.
    noted: Layers,
}

impl Edits {
    /// `scene` is as its file has it.
    pub fn new(scene: &mut Scene) -> Self {
        let layers = layers_of(scene);
        Self { edits: Vec::new(), in_file: layers.clone(), noted: layers }
    }

    /// Finds the latest edits. Call it before anything is reloaded.
    pub fn note(&mut self, scene: &mut Scene) {
        let now = layers_of(scene);
        for (index, (seat, layer)) in now.iter().enumerate() {
            let before = settings(&self.noted[index].1);
            for change in settings(layer).into_iter().filter(|it| !before.contains(it)) {
                self.edits.retain(|edit| {
                    edit.is_homeless || edit.seat != *seat || edit.change.name() != change.name()
                });
                let original = self.in_file[index].1.clone();
                self.edits.push(Edit { change, original, seat: *seat, is_homeless: false });
            }
        }
        self.noted = now;
    }

    /// Finds each edit's layer in a scene that was just read from the changed file.
    pub fn follow_file(&mut self, scene: &mut Scene) {
        let old = std::mem::replace(&mut self.in_file, layers_of(scene));
        self.edits.retain_mut(|edit| {
            let successor = edit.successor(&old, &self.in_file);
            edit.is_homeless = successor.is_none();
            let Some((seat, layer)) = successor else { return true };
            (edit.seat, edit.original) = (*seat, layer.clone());
            // Once the file says the same, it is no edit.
            !settings(layer).contains(&edit.change)
        });
    }

    /// Makes the edits again after a reload, and says what became of them.
    pub fn restore(&mut self, scene: &mut Scene) -> Option<String> {
        let mut waiting = 0;
        for edit in &self.edits {
            let layer = layer_at(scene, edit.seat).filter(|_| !edit.is_homeless);
            if layer.is_none_or(|layer| edit.change.make(layer).is_err()) {
                waiting += 1;
            }
        }
        self.noted = layers_of(scene);
        let kept = format!("Reloaded, with unsaved edits: {}", self.edits.len());
        match waiting {
            _ if self.edits.is_empty() => None,
            0 => Some(kept),
            _ => Some(format!("{kept}. Waiting for their effect or parameter: {waiting}")),
        }
    }
}

impl Edit {
    /// The new layer that is most like its own, unless that is more like another of the old ones.
    fn successor<'a>(&self, old: &Layers, new: &'a Layers) -> Option<&'a (Seat, Layer)> {
        let own = (self.seat, self.original.clone());
        let rivals = || old.iter().filter(|(seat, _)| self.is_homeless || *seat != self.seat);
        let (score, best) = new
            .iter()
            .filter_map(|candidate| Some((likeness(&own, candidate)?, candidate)))
            .max_by_key(|(score, _)| *score)?;
        rivals().all(|rival| likeness(rival, best) < Some(score)).then_some(best)
    }
}

/// Greater for layers that are more alike: by their names, then their values, then their seats.
/// `None` if they are different effects.
fn likeness(one: &(Seat, Layer), other: &(Seat, Layer)) -> Option<(bool, usize, isize)> {
    let ((seat, one), (other_seat, other)) = (one, other);
    let seats_apart = match (*seat, *other_seat) {
        _ if one.kind() != other.kind() => return None,
        (Seat::Effect(index), Seat::Effect(other_index)) => index.abs_diff(other_index),
        _ => 0,
    };
    let theirs = settings(other);
    let shared = settings(one).iter().filter(|it| theirs.contains(it)).count();
    Some((one.name() == other.name(), shared, -seats_apart.cast_signed()))
}

impl Change {
    fn name(&self) -> Option<&str> {
        match self {
            Self::Enabled(_) => None,
            Self::Value(name, _) | Self::Keyframes(name, _) => Some(name),
        }
    }

    fn make(&self, layer: &mut Layer) -> ashfx::Result<()> {
        match self {
            Self::Enabled(is_enabled) => layer.set_enabled(*is_enabled),
            Self::Value(name, value) => layer.set(name, value)?,
            Self::Keyframes(name, keyframes) => layer.set_keyframes(name, keyframes.clone())?,
        }
        Ok(())
    }
}

/// All that a layer says, as the changes that would make another say it.
fn settings(layer: &Layer) -> Vec<Change> {
    let parameters = layer.parameters().into_iter().filter_map(|parameter| {
        let name = parameter.name();
        match layer.keyframes(name) {
            Some(keyframes) => Some(Change::Keyframes(name.into(), keyframes.clone())),
            None => Some(Change::Value(name.into(), layer.get(name)?)),
        }
    });
    parameters.chain([Change::Enabled(layer.is_enabled())]).collect()
}

fn layers_of(scene: &mut Scene) -> Layers {
    let seats = (0..scene.layers().len()).map(Seat::Effect).chain([Seat::Camera, Seat::View]);
    seats.filter_map(|seat| Some((seat, layer_at(scene, seat)?.clone()))).collect()
}

fn layer_at(scene: &mut Scene, seat: Seat) -> Option<&mut Layer> {
    match seat {
        Seat::Effect(index) => scene.layers_mut().get_mut(index),
        Seat::Camera => scene.camera_mut(),
        Seat::View => scene.view_mut(),
    }
}
