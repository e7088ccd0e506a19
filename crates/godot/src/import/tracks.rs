//! Animation tracks.

use super::{Importer, Node, Value};

impl Importer {
    /// The property's value, or keyframes where a track drives it.
    pub fn animated(
        &self,
        node: &Node,
        property: &str,
        default: Value,
        convert: impl Fn(&Value) -> toml::Value,
    ) -> toml::Value {
        let mut names = property.split(':');
        let first = names.next().and_then(|name| node.object.get(name));
        convert(names.fold(first, |value, name| value?.resource()?.get(name)).unwrap_or(&default))
    }
}
