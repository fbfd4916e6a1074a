//! The one index of a root's resources: by type, by name, and by what their arguments point at.
//!
//! An argument points at a resource if it is one of its attributes, an id that another resource hands on
//! (`aws_s3_bucket_acl.a.bucket`), or its name or planned id. Each part is built on first use.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Identity, ModuleId, Node, Resource, Root};
use crate::syntax::Name;
use crate::value::{Flags, Inside, Kind, Piece, Reference, ResourceId, Value};
use crate::workspace::Mode;

/// The arguments by which one resource is named in another, where it is not referred to.
const NAMING_ARGUMENTS: [&str; 7] = ["id", "arn", "self_link", "name", "bucket", "identifier", "email"];
/// How many times an id may be handed on, as in `vpc_id = cloudstack_network.a.vpc_id`.
const MOST_HOPS: usize = 8;
/// A name that more resources share says nothing about which is meant.
const MOST_NAMESAKES: usize = 32;

/// What an argument, or one element of it, points at.
#[derive(Clone)]
pub(crate) enum Link<'a> {
    /// It is not set, or null or `""`.
    Absent,
    Found(&'a Resource),
    /// Nothing of the wanted types in this root goes by this value.
    Outside(Identity),
    /// One of these, or nothing.
    OneOf(Vec<&'a Resource>),
    Unknown,
}

/// What a [`Link`] certainly points at. Equal targets are the same object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Declared(ResourceId),
    Outside(Identity),
}

impl<'a> Link<'a> {
    pub fn found(&self) -> Option<&'a Resource> {
        if let Link::Found(resource) = self { Some(resource) } else { None }
    }

    pub fn target(&self) -> Option<Target> {
        match self {
            Link::Found(resource) => Some(Target::Declared(resource.id)),
            Link::Outside(identity) => Some(Target::Outside(identity.clone())),
            Link::Absent | Link::OneOf(_) | Link::Unknown => None,
        }
    }
}

/// The resources of one type, by what one of their arguments points at. Each list is in the order of rank.
#[derive(Default)]
pub(crate) struct Backlinks {
    certain: FxHashMap<Target, Vec<ResourceId>>,
    possible: FxHashMap<ResourceId, Vec<ResourceId>>,
    /// Those that may point at anything.
    pub unknown: Vec<ResourceId>,
    /// Some point at a literal name that nothing here is known to have.
    has_text: bool,
    /// Some point at whatever an unset variable names.
    has_variable: bool,
}

impl Backlinks {
    pub fn certain(&self, target: &Target) -> &[ResourceId] {
        self.certain.get(target).map_or(&[], Vec::as_slice)
    }

    /// Those whose argument is [`Link::OneOf`] several, with `resource` among them.
    pub fn possible(&self, resource: &Resource) -> &[ResourceId] {
        self.possible.get(&resource.id).map_or(&[], Vec::as_slice)
    }

    /// Whether others than the certain ones may point at `resource`, by its id or by its name.
    pub fn may_have_more(&self, resource: &Resource) -> bool {
        let is_open = |name: &Value| name.is_unknown() && !name.flags.contains(Flags::LEFT_OUT);
        let has_open_name = || resource.syntax.is_some() && names(resource).any(is_open);
        !self.unknown.is_empty()
            || self.has_variable
            || !self.possible(resource).is_empty()
            || (self.has_text && has_open_name())
    }

    fn add(&mut self, holder: ResourceId, link: &Link<'_>) {
        let add = |list: &mut Vec<ResourceId>| list.extend((list.last() != Some(&holder)).then_some(holder));
        match link {
            Link::Absent => {}
            Link::Found(resource) => add(self.certain.entry(Target::Declared(resource.id)).or_default()),
            Link::Outside(identity) => {
                self.has_text |= matches!(identity, Identity::Text(_));
                self.has_variable |= matches!(identity, Identity::Variable(_) | Identity::Joined(_));
                add(self.certain.entry(Target::Outside(identity.clone())).or_default());
            }
            Link::OneOf(resources) => resources.iter().for_each(|it| add(self.possible.entry(it.id).or_default())),
            Link::Unknown => add(&mut self.unknown),
        }
    }
}

#[derive(Default)]
pub(super) struct Relations {
    /// For each mode.
    by_type: OnceLock<[FxHashMap<Name, OfType>; 4]>,
    /// For each instance, those that hold one of its attributes.
    referrers: OnceLock<FxHashMap<ResourceId, Vec<ResourceId>>>,
    /// By the holders' type, their argument, and the types pointed at.
    backlinks: Mutex<FxHashMap<(SmolStr, SmolStr, String), Arc<Backlinks>>>,
}

/// A name within one module instance, or within all (`None`).
type ScopedName = (Identity, Option<ModuleId>);

#[derive(Default)]
struct OfType {
    /// By file name, position and then instance.
    instances: Vec<ResourceId>,
    named: OnceLock<FxHashMap<ScopedName, Vec<ResourceId>>>,
}

impl<'w> Root<'w> {
    /// The instances of `aws_instance`, `data.http` or `provider.helm`, in the order of [`Resource::rank`].
    pub fn of_type(&self, kind: &str) -> impl Iterator<Item = &Resource> + use<'_, 'w> {
        self.listed(self.typed(kind).map_or(&[], |of_type| &of_type.instances))
    }

    /// The instances of several types together, in the order of [`Resource::rank`].
    pub fn of_types(&self, kinds: &[&str]) -> Vec<&Resource> {
        let mut found: Vec<&Resource> = kinds.iter().flat_map(|kind| self.of_type(kind)).collect();
        found.sort_by_key(|resource| resource.rank);
        found
    }

    pub fn listed<'a, 'i>(&'a self, ids: &'i [ResourceId]) -> impl Iterator<Item = &'a Resource> + use<'a, 'i, 'w> {
        ids.iter().map(|&id| self.get(id))
    }

    /// The resource whose attribute `node` is, followed through locals, variables and outputs.
    pub fn target(&self, node: Node<'_>) -> Option<&Resource> {
        self.all.get(node.reference()?.resource.0 as usize)
    }

    /// The instances that hold an attribute of `resource` anywhere in their arguments.
    pub fn referrers(&self, resource: &Resource) -> impl Iterator<Item = &Resource> + use<'_, 'w> {
        let referrers = self.relations.referrers.get_or_init(|| {
            let mut referrers: FxHashMap<ResourceId, Vec<ResourceId>> = FxHashMap::default();
            for holder in self.ranked() {
                each_reference(&holder.body, &mut |reference| {
                    let list = referrers.entry(reference.resource).or_default();
                    list.extend((list.last() != Some(&holder.id)).then_some(holder.id));
                });
            }
            referrers
        });
        self.listed(referrers.get(&resource.id).map_or(&[], Vec::as_slice))
    }

    /// The resource of one of these types that a single id or name points at.
    pub fn link(&self, node: Node<'_>, kinds: &[&str]) -> Link<'_> {
        match self.links(node, kinds).as_slice() {
            [] => Link::Absent,
            [only] => only.clone(),
            several => one_of(several.iter().cloned()),
        }
    }

    /// What each id or name in a list points at. A lone one is a list of one, and no link is [`Link::Absent`].
    pub fn links(&self, node: Node<'_>, kinds: &[&str]) -> Vec<Link<'_>> {
        let mut links = Vec::new();
        let search = Search { root: self, kinds, module: node.owner.map(|owner| owner.module) };
        match node.value() {
            Some(value) => search.each(value, &[], MOST_HOPS, &mut links),
            None if node.is_absent() => {}
            None => links.push(Link::Unknown),
        }
        links
    }

    /// The resources of type `holders`, by which of `kinds` their argument points at. The argument may lie in nested
    /// blocks, as in `logging.log_bucket`.
    pub fn backlinks(&self, holders: &str, argument: &str, kinds: &[&str]) -> Arc<Backlinks> {
        let build = || {
            let (mut index, mut links) = (Backlinks::default(), Vec::new());
            let path: Vec<&str> = argument.split('.').collect();
            for holder in self.of_type(holders) {
                Search { root: self, kinds, module: Some(holder.module) }.each(
                    &holder.body,
                    &path,
                    MOST_HOPS,
                    &mut links,
                );
                links.drain(..).for_each(|link| index.add(holder.id, &link));
            }
            Arc::new(index)
        };
        let mut known = self.relations.backlinks.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((holders.into(), argument.into(), kinds.join(" "))).or_insert_with(build).clone()
    }

    /// Each known name of an instance of `kind`, with all that go by it. It serves providers whose names count only
    /// within a scope, such as a project: they divide the namesakes among their scopes.
    pub fn namesakes(&self, kind: &str) -> impl Iterator<Item = (&SmolStr, &[ResourceId])> + use<'_, 'w> {
        self.names_of_type(kind).into_iter().flatten().filter_map(|(name, ids)| match name {
            (Identity::Text(name), None) => Some((name, ids.as_slice())),
            _ => None,
        })
    }

    fn ranked(&self) -> Vec<&Resource> {
        let mut ranked: Vec<&Resource> = self.all.iter().collect();
        ranked.sort_by_key(|resource| resource.rank);
        ranked
    }

    fn typed(&self, kind: &str) -> Option<&OfType> {
        let by_type = self.relations.by_type.get_or_init(|| {
            let mut by_type: [FxHashMap<Name, OfType>; 4] = Default::default();
            for resource in self.ranked() {
                by_type[resource.mode as usize].entry(resource.kind.clone()).or_default().instances.push(resource.id);
            }
            by_type
        });
        let (mode, kind) = Mode::split(kind);
        by_type[mode as usize].get(kind)
    }

    fn named(&self, kind: &str, key: &ScopedName) -> &[ResourceId] {
        self.names_of_type(kind).and_then(|named| named.get(key)).map_or(&[], Vec::as_slice)
    }

    fn names_of_type(&self, kind: &str) -> Option<&FxHashMap<ScopedName, Vec<ResourceId>>> {
        let of_type = self.typed(kind)?;
        let named = of_type.named.get_or_init(|| {
            let mut named: FxHashMap<_, Vec<ResourceId>> = FxHashMap::default();
            for resource in self.listed(&of_type.instances) {
                for name in names(resource).filter_map(|name| Identity::of_value(self, name)) {
                    for module in [None, Some(resource.module)] {
                        let list = named.entry((name.clone(), module)).or_default();
                        list.extend((list.last() != Some(&resource.id)).then_some(resource.id));
                    }
                }
            }
            named
        });
        Some(named)
    }
}

fn names(resource: &Resource) -> impl Iterator<Item = &Value> {
    NAMING_ARGUMENTS.iter().filter_map(|name| resource.body.get(name))
}

fn each_reference(value: &Value, visit: &mut impl FnMut(&Reference)) {
    let value = value.settled();
    value.reference().into_iter().for_each(&mut *visit);
    if let Some(Inside::Pieces(pieces)) = value.inside() {
        pieces.iter().filter_map(|piece| piece.value.reference()).for_each(&mut *visit);
    }
    value.certain().children().for_each(|child| each_reference(child, visit));
}

/// Any of `links` may be the one.
fn one_of<'a>(links: impl Iterator<Item = Link<'a>>) -> Link<'a> {
    let mut resources = Vec::new();
    for link in links {
        match link {
            Link::Absent => {}
            Link::Found(resource) => resources.push(resource),
            Link::OneOf(more) => resources.extend(more),
            Link::Outside(_) | Link::Unknown => return Link::Unknown,
        }
    }
    resources.sort_by_key(|resource| resource.rank);
    resources.dedup_by_key(|resource| resource.id);
    Link::OneOf(resources)
}

struct Search<'a, 'w, 'k> {
    root: &'a Root<'w>,
    kinds: &'k [&'k str],
    /// Of several resources with one name, that of this module instance is meant.
    module: Option<ModuleId>,
}

impl<'a> Search<'a, '_, '_> {
    /// Adds a link for each id or name at `path` in `value`.
    fn each(&self, value: &Value, path: &[&str], hops: usize, links: &mut Vec<Link<'a>>) {
        let start = links.len();
        match (&value.settled().certain().kind, path.split_first()) {
            (Kind::Null(_), _) => {}
            (Kind::Seq(seq), _) => seq.items.iter().for_each(|item| self.each(item, path, hops, links)),
            (Kind::Map(map), Some((name, rest))) => match map.get(name) {
                Some(member) => self.each(member, rest, hops, links),
                None => links.extend(value.settled().is_unknown().then_some(Link::Unknown)),
            },
            (Kind::Unknown(_), Some(_)) => links.push(Link::Unknown),
            (_, Some(_)) => {}
            (_, None) => self.single(value.settled(), hops, links),
        }
        if value.flags.contains(Flags::UNCERTAIN) && value.as_seq().is_none() && links.len() > start {
            let link = one_of(links.drain(start..));
            links.push(link);
        }
    }

    fn single(&self, value: &Value, hops: usize, links: &mut Vec<Link<'a>>) {
        if value.as_str() == Some("") || value.reference().is_some_and(|it| self.referred(it, hops, links)) {
            return;
        }
        if !value.candidates().is_empty() {
            let mut found = Vec::new();
            let is_closed = value.candidates().iter().all(|candidate| self.referred(candidate, hops, &mut found));
            return links.push(if is_closed { one_of(found.into_iter()) } else { Link::Unknown });
        }
        let identity = Identity::of_value(self.root, value);
        if let Some(link) = identity.as_ref().and_then(|identity| self.named(identity)) {
            return links.push(link);
        }
        let start = links.len();
        if let Some(Inside::Pieces(pieces)) = value.inside() {
            self.mentioned(pieces, hops, links);
        }
        if links.len() == start {
            links.push(identity.map_or(Link::Unknown, Link::Outside));
        }
    }

    /// Adds the link for an attribute of a resource. False if it leads to none of the wanted types.
    fn referred(&self, reference: &Reference, hops: usize, links: &mut Vec<Link<'a>>) -> bool {
        let Some(owner) = self.root.all.get(reference.resource.0 as usize) else { return false };
        if self.kinds.iter().any(|kind| owner.is(kind)) {
            links.push(Link::Found(owner));
            return true;
        }
        let handed_on =
            owner.body.get(&reference.path).filter(|it| !it.is_null() && !it.flags.contains(Flags::LEFT_OUT));
        let Some((value, hops)) = handed_on.zip(hops.checked_sub(1)) else { return false };
        let start = links.len();
        Search { module: Some(owner.module), ..*self }.each(value, &[], hops, links);
        links.len() > start
    }

    fn named(&self, identity: &Identity) -> Option<Link<'a>> {
        let within = |module: Option<ModuleId>| {
            let key = (identity.clone(), module);
            let ids = self.kinds.iter().flat_map(|kind| self.root.named(kind, &key));
            let found: Vec<&Resource> = ids.take(MOST_NAMESAKES + 1).map(|&id| self.root.get(id)).collect();
            match found.len() {
                0 => None,
                1 => Some(Link::Found(found[0])),
                2..=MOST_NAMESAKES => Some(Link::OneOf(found)),
                _ => Some(Link::Unknown),
            }
        };
        self.module.and_then(|module| within(Some(module))).or_else(|| within(None))
    }

    /// The resources in a text such as `"${bucket.arn}/*"` or `join(",", ids)`. `"${bucket.id}-logs"` is another name.
    fn mentioned(&self, pieces: &[Piece], hops: usize, links: &mut Vec<Link<'a>>) {
        let is_in_name = |character: char| character.is_alphanumeric() || matches!(character, '-' | '_');
        for (index, piece) in pieces.iter().enumerate() {
            let before = index.checked_sub(1).and_then(|index| pieces[index].text());
            let after = pieces.get(index + 1).and_then(Piece::text);
            let is_word = !before.is_some_and(|text| text.ends_with(is_in_name))
                && !after.is_some_and(|text| text.starts_with(is_in_name));
            let Some(reference) = piece.value.reference().filter(|_| is_word) else { continue };
            let mut found = Vec::new();
            self.referred(reference, hops, &mut found);
            links.extend(found.into_iter().filter(|link| link.found().is_some()));
        }
    }
}
