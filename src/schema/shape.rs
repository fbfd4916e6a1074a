//! The type of a member, without the fields of its objects.

use std::fmt;

/// One level of a member's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    List,
    Set,
    Map,
    /// It has the member's own members.
    Object,
    String,
    Number,
    Bool,
    Any,
}

const WORDS: [(Layer, &str); 8] = [
    (Layer::List, "list"),
    (Layer::Set, "set"),
    (Layer::Map, "map"),
    (Layer::Object, "object"),
    (Layer::String, "string"),
    (Layer::Number, "number"),
    (Layer::Bool, "bool"),
    (Layer::Any, "any"),
];

/// The collections from the outside in, and then the element. What lies deeper than fits is of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shape([Option<Layer>; 6]);

impl Layer {
    pub(super) fn named(word: &str) -> Layer {
        WORDS.iter().find(|(_, known)| *known == word).map_or(Layer::Any, |(layer, _)| *layer)
    }
}

impl Shape {
    pub fn of(element: Layer) -> Shape {
        Shape([Some(element), None, None, None, None, None])
    }

    /// Reads the words of the layers, joined by dots: `list.string`.
    pub fn parse(text: &str) -> Shape {
        match text.bytes().position(|byte| byte == b'.') {
            Some(dot) => Shape::parse(&text[dot + 1..]).within(Layer::named(&text[..dot])),
            None => Shape::of(Layer::named(text)),
        }
    }

    pub fn within(self, collection: Layer) -> Shape {
        let [a, b, c, d, e, beyond] = self.0;
        Shape([Some(collection), a, b, c, d, beyond.map(|_| Layer::Any).or(e)])
    }

    pub fn layers(&self) -> impl Iterator<Item = Layer> + Clone + use<'_> {
        self.0.iter().map_while(|layer| *layer)
    }
}

/// As Terraform writes it: `list(string)`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<&str> = self.layers().map(|layer| WORDS[layer as usize].1).collect();
        write!(f, "{}{}", words.join("("), ")".repeat(words.len() - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_reads_as_terraform_writes_it_and_ends_in_any_where_it_is_too_deep() {
        for (text, expected) in [
            ("bool", "bool"),
            ("map.set.object", "map(set(object))"),
            ("list.list.list.list.map.number", "list(list(list(list(map(number)))))"),
            ("set.set.list.list.list.list.map.number", "set(set(list(list(list(any)))))"),
        ] {
            assert_eq!(Shape::parse(text).to_string(), expected);
        }
    }
}
