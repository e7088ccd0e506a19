//! What was changed in the playground and is not in the scene's file. It outlives every reload.

use ashfx::{Keyframes, Layer, Parameters, Renderer, Variation, scene::Scene};

/// Where a layer is in its scene, if those that were removed are counted too.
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
    Variation(String, Box<Variation>),
    Span([f64; 2]),
    Parent(Option<String>),
    Removed,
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
    /// The tables of the layers that were added. They count as if they ended the file.
    added: Vec<String>,
    /// The seats of the effects that the scene now lacks, in order.
    removed: Vec<usize>,
    in_file: Layers,
    /// The layers when edits were last looked for.
    noted: Layers,
}

impl Edits {
    /// `scene` is as its file has it.
    pub fn new(scene: &mut Scene) -> Self {
        let layers = layers_of(scene, &[]);
        let (added, removed) = Default::default();
        Self { edits: Vec::new(), added, removed, in_file: layers.clone(), noted: layers }
    }

    /// The numbers in the file of the effects that were removed. Those that were added follow them.
    pub fn removed(&self) -> &[usize] {
        &self.removed
    }

    pub fn add_layer(
        &mut self,
        fx: &mut Renderer,
        scene: &mut Scene,
        table: &str,
    ) -> anyhow::Result<()> {
        self.note(scene);
        let seat = Seat::Effect(scene.layers().len() + self.removed.len());
        self.in_file.push((seat, scene.add_layer(fx, table)?.clone()));
        self.added.push(table.into());
        self.noted = layers_of(scene, &self.removed);
        Ok(())
    }

    /// Its children go to its own parent.
    pub fn remove_layer(&mut self, scene: &mut Scene, number: usize) {
        let gone = scene.layers()[number].clone();
        for child in scene.layers_mut().iter_mut().filter(|it| it.parent() == Some(gone.name())) {
            child.set_parent(gone.parent());
        }
        self.note(scene);
        let seat = self.noted[number].0;
        self.record(seat, Change::Removed);
        self.take_out(scene, seat);
        self.noted = layers_of(scene, &self.removed);
    }

    fn take_out(&mut self, scene: &mut Scene, seat: Seat) {
        if let Seat::Effect(index) = seat
            && let Err(before) = self.removed.binary_search(&index)
        {
            scene.remove_layer(index - before);
            self.removed.insert(before, index);
        }
    }

    fn record(&mut self, seat: Seat, change: Change) {
        self.edits
            .retain(|edit| edit.is_homeless || edit.seat != seat || !change.replaces(&edit.change));
        let original = self.in_file.iter().filter(|it| it.0 == seat).map(|it| it.1.clone());
        let edit = |original| Edit { change: change.clone(), original, seat, is_homeless: false };
        self.edits.extend(original.map(edit));
    }

    /// Finds the latest edits. Call it before anything is reloaded.
    pub fn note(&mut self, scene: &mut Scene) {
        let now = layers_of(scene, &self.removed);
        for (index, (seat, layer)) in now.iter().enumerate() {
            let before = settings(&self.noted[index].1);
            for change in settings(layer).into_iter().filter(|it| !before.contains(it)) {
                self.record(*seat, change);
            }
        }
        self.noted = now;
    }

    /// Finds each edit's layer in a scene that was just read from the changed file.
    pub fn follow_file(&mut self, fx: &mut Renderer, scene: &mut Scene) {
        // One that no longer loads is tried again after the next change.
        self.added.iter().for_each(|table| drop(scene.add_layer(fx, table)));
        self.removed.clear();
        let old = std::mem::replace(&mut self.in_file, layers_of(scene, &[]));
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
        let removals =
            self.edits.iter().filter(|it| it.change == Change::Removed && !it.is_homeless);
        for seat in removals.map(|edit| edit.seat).collect::<Vec<_>>() {
            self.take_out(scene, seat);
        }
        for edit in &self.edits {
            let layer = layer_at(scene, edit.seat, &self.removed);
            if edit.is_homeless || layer.is_some_and(|layer| edit.change.make(layer).is_err()) {
                waiting += 1;
            }
        }
        self.noted = layers_of(scene, &self.removed);
        let count = self.edits.len() + self.added.len();
        let kept = format!("Reloaded, with unsaved edits: {count}");
        match waiting {
            _ if count == 0 => None,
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
        // A removal must not fall on a layer that is only like its own.
        let is_same = |other: &Layer| match self.original.name() {
            "" => settings(other) == settings(&self.original),
            name => other.name() == name,
        };
        let can_be_own = |it: &&(Seat, Layer)| self.change != Change::Removed || is_same(&it.1);
        let (score, best) = new
            .iter()
            .filter(can_be_own)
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
    fn replaces(&self, earlier: &Self) -> bool {
        use Change::{Keyframes, Value, Variation};
        match (self, earlier) {
            (Value(name, _) | Keyframes(name, _), Value(other, _) | Keyframes(other, _))
            | (Variation(name, _), Variation(other, _)) => name == other,
            (Variation(name, new), Value(other, _) | Keyframes(other, _)) => {
                name == other && new.random.is_some()
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(earlier),
        }
    }

    fn make(&self, layer: &mut Layer) -> ashfx::Result<()> {
        match self {
            Self::Enabled(is_enabled) => layer.set_enabled(*is_enabled),
            Self::Value(name, value) => layer.set(name, value)?,
            Self::Keyframes(name, keyframes) => layer.set_keyframes(name, keyframes.clone())?,
            Self::Variation(name, variation) => layer.set_variation(name, variation)?,
            Self::Span([start, end]) => layer.set_during(*start, *end)?,
            Self::Parent(parent) => layer.set_parent(parent.as_deref()),
            Self::Removed => {}
        }
        Ok(())
    }
}

/// All that a layer says, as the changes that would make another say it.
fn settings(layer: &Layer) -> Vec<Change> {
    let mut all =
        vec![Change::Enabled(layer.is_enabled()), Change::Parent(layer.parent().map(String::from))];
    all.extend(layer.during().map(Change::Span));
    for parameter in layer.parameters() {
        let (name, variation) = (parameter.name(), layer.variation(parameter.name()));
        let is_random = variation.as_ref().is_some_and(|it| it.random.is_some());
        all.extend(variation.map(|it| Change::Variation(name.into(), it.into())));
        all.extend(match layer.keyframes(name) {
            Some(keyframes) => Some(Change::Keyframes(name.into(), keyframes.clone())),
            None if is_random => None,
            None => layer.get(name).map(|value| Change::Value(name.into(), value)),
        });
    }
    all
}

fn layers_of(scene: &mut Scene, removed: &[usize]) -> Layers {
    let effects = (0..scene.layers().len() + removed.len()).map(Seat::Effect);
    let seats = effects.chain([Seat::Camera, Seat::View]);
    seats.filter_map(|seat| Some((seat, layer_at(scene, seat, removed)?.clone()))).collect()
}

fn layer_at<'a>(scene: &'a mut Scene, seat: Seat, removed: &[usize]) -> Option<&'a mut Layer> {
    match seat {
        Seat::Effect(index) => {
            scene.layers_mut().get_mut(index - removed.binary_search(&index).err()?)
        }
        Seat::Camera => scene.camera_mut(),
        Seat::View => scene.view_mut(),
    }
}
