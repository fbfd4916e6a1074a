//! What one folder declares, with its override files applied. Nothing is evaluated here.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::overrides;
use super::providers::{ProviderEntry, ProviderSource, WrittenConstraint};
use super::source::SourceFile;
use crate::span::Span;
use crate::syntax::{Attribute, Block, Document, Expr, Name, SyntaxError};
use crate::unchecked::Unchecked;
use crate::value::{Type, Value};
use crate::versions::Dialect;

/// Declarations by name, in file-name and then written order.
pub(crate) type Named<T> = IndexMap<Name, T, FxBuildHasher>;

#[derive(Default)]
pub(crate) struct Module {
    /// Absolute, with symlinks resolved.
    pub dir: PathBuf,
    /// The names of everything in the folder, sorted.
    pub listing: Vec<String>,
    /// The configuration files that could be read, by name, with override files last.
    pub files: Vec<Arc<SourceFile>>,
    /// The name of each of `files` in the folder, which for a link is not that of the file.
    pub file_names: Vec<String>,
    /// The trees that a tool renders into the folder, and whether each is that of an override file.
    pub rendered: Vec<(Arc<Document>, bool)>,
    /// If a tool puts the folder together, the file that makes it do so.
    pub composed_for: Option<PathBuf>,
    /// That tool runs a program, which may add files.
    pub is_open: bool,
    pub(super) override_count: usize,
    pub syntax_errors: Vec<SyntaxError>,
    /// The parts of broken files that are left out of their trees.
    pub skipped: Vec<Unchecked>,
    pub unchecked: Vec<Unchecked>,
    /// The `.tf` files that `.tofu` files hide. The module is complete without them.
    pub shadowed: Vec<Unchecked>,
    /// The configuration files that are links, whether or not they lead anywhere.
    pub links: Vec<PathBuf>,
    /// It lies under `.terraform`, so it is somebody else's code.
    pub is_installed: bool,

    pub variables: Named<Variable>,
    pub locals: Named<Local>,
    pub outputs: Named<Arc<Block>>,
    pub calls: Named<Arc<Block>>,
    /// `resource`, `data` and `ephemeral` blocks, with the data sources of `check` blocks.
    pub resources: Vec<Arc<Block>>,
    resource_index: FxHashMap<(Mode, Name, Name), usize>,
    pub provider_blocks: Vec<Arc<Block>>,
    /// The `terraform` blocks as written.
    pub settings: Vec<Arc<Block>>,
    /// The `backend` or `cloud` block in force.
    pub backend: Option<Arc<Block>>,
    pub required_providers: Named<ProviderEntry>,
    pub required_versions: Vec<WrittenConstraint>,
}

/// The kinds of block that have a type, a provider and instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Mode {
    Managed,
    Data,
    Ephemeral,
    Provider,
}

impl Mode {
    pub fn of(block: &Block) -> Option<Mode> {
        match block.kind.as_str() {
            "resource" => Some(Mode::Managed),
            "data" => Some(Mode::Data),
            "ephemeral" => Some(Mode::Ephemeral),
            "provider" => Some(Mode::Provider),
            _ => None,
        }
    }

    /// What stands before the type in an address.
    pub fn prefix(self) -> &'static str {
        match self {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
            Mode::Provider => "provider.",
        }
    }

    /// Splits `data.x`, `provider.x` or `x` into the mode and the rest.
    pub fn split(text: &str) -> (Mode, &str) {
        let mode = match text.as_bytes().first() {
            Some(b'd') => Mode::Data,
            Some(b'e') => Mode::Ephemeral,
            Some(b'p') => Mode::Provider,
            _ => return (Mode::Managed, text),
        };
        text.strip_prefix(mode.prefix()).map_or((Mode::Managed, text), |rest| (mode, rest))
    }
}

pub(crate) struct Variable {
    pub block: Arc<Block>,
    /// The type and default, which the evaluator works out once however often the module is called.
    pub signature: OnceLock<Signature>,
}

pub(crate) struct Signature {
    /// `None` if no type is declared.
    pub ty: Option<Type>,
    pub default: Option<Value>,
    /// `sensitive` or `ephemeral`.
    pub is_sensitive: bool,
    pub is_nullable: bool,
}

pub(crate) struct Local {
    block: Arc<Block>,
    index: usize,
}

impl Local {
    pub fn attribute(&self) -> &Attribute {
        &self.block.body.attributes[self.index]
    }
}

impl Module {
    /// The trees of the files, with what is left of broken ones.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.files.iter().filter_map(|file| file.readable()).chain(self.rendered.iter().map(|(document, _)| document))
    }

    /// Each tree, and whether it is that of an override file.
    pub fn layers(&self) -> impl Iterator<Item = (&Arc<Document>, bool)> {
        let first_override = self.files.len() - self.override_count;
        let of_files = move || {
            let files = self.files.iter().enumerate();
            files.filter_map(move |(index, file)| Some((file.readable()?, index >= first_override)))
        };
        let all =
            move || of_files().chain(self.rendered.iter().map(|(document, is_override)| (document, *is_override)));
        all().filter(|layer| !layer.1).chain(all().filter(|layer| layer.1))
    }

    /// Whether no declaration can be hidden in a file that is unreadable, or in a part that does not parse.
    pub(super) fn shows_all_declarations(&self) -> bool {
        let shows_all =
            |file: &Arc<SourceFile>| file.parsed().is_some() || file.recover().is_some_and(|it| !it.lacks_blocks);
        self.unchecked.is_empty() && self.files.iter().all(shows_all)
    }

    /// Whether every configuration file was read, so that what is not declared here is not declared at all.
    pub fn is_complete(&self) -> bool {
        self.unchecked.is_empty() && self.files.iter().all(|file| file.parsed().is_some())
    }

    /// Tells it from every other module. Those that tools put together may share their folder.
    pub fn key(&self) -> &Path {
        self.composed_for.as_deref().unwrap_or(&self.dir)
    }

    /// Whether `span` is part of what a tool renders, so that it is no plain Terraform code where it is written.
    pub fn is_rendered(&self, span: Span) -> bool {
        self.rendered.iter().flat_map(|(document, _)| &document.body.blocks).any(|block| block.span.contains(span))
    }

    /// Whether the folder holds a file or folder of this name.
    pub fn has_file(&self, name: &str) -> bool {
        self.listing.binary_search_by(|listed| listed.as_str().cmp(name)).is_ok()
    }

    /// The position of a block in `resources`.
    pub fn find_resource(&self, mode: Mode, kind: &Name, name: &Name) -> Option<usize> {
        self.resource_index.get(&(mode, kind.clone(), name.clone())).copied()
    }

    /// The provider that `local_name` means in this module. Sources are not inherited from the caller.
    pub fn provider_source(&self, local_name: &str) -> ProviderSource {
        let entry = self.required_providers.get(local_name);
        entry.map_or_else(|| ProviderSource::parse(local_name), |entry| entry.source.clone())
    }

    pub(super) fn declare(&mut self, document: &Document, is_override: bool) {
        let mut versions = Vec::new();
        for block in &document.body.blocks {
            let name = Name::from(block.label(0));
            match (block.kind.as_str(), block.labels.len()) {
                ("variable", 1) => match self.variables.get_mut(&name) {
                    Some(variable) if is_override => overrides::merge(&mut variable.block, block),
                    Some(_) => {}
                    None => {
                        drop(self.variables.insert(name, Variable { block: block.clone(), signature: OnceLock::new() }))
                    }
                },
                ("output", 1) => declare_named(&mut self.outputs, name, block, is_override),
                ("module", 1) => declare_named(&mut self.calls, name, block, is_override),
                ("locals", _) => self.declare_locals(block, is_override),
                ("resource" | "data" | "ephemeral", 2) => self.declare_resource(block, is_override),
                ("check", _) => block.body.blocks_of("data").for_each(|data| self.declare_resource(data, false)),
                ("provider", 1) => self.declare_provider(block, is_override),
                ("terraform", _) => {
                    let version = block.body.expr("required_version");
                    versions.extend(version.and_then(|expr| WrittenConstraint::read(expr, Dialect::Core)));
                    self.declare_settings(block);
                }
                _ => {}
            }
        }
        if is_override && !versions.is_empty() {
            self.required_versions.clear();
        }
        self.required_versions.append(&mut versions);
    }

    fn declare_locals(&mut self, block: &Arc<Block>, is_override: bool) {
        for (index, attribute) in block.body.attributes.iter().enumerate() {
            if is_override || !self.locals.contains_key(&attribute.name) {
                self.locals.insert(attribute.name.clone(), Local { block: block.clone(), index });
            }
        }
    }

    /// A repeated block is an error in Terraform. Both are kept, so that both are checked.
    fn declare_resource(&mut self, block: &Arc<Block>, is_override: bool) {
        let (Some(mode), [kind, name]) = (Mode::of(block), &block.labels[..]) else { return };
        let next = self.resources.len();
        let first = *self.resource_index.entry((mode, kind.clone(), name.clone())).or_insert(next);
        match self.resources.get_mut(first) {
            Some(base) if is_override => overrides::merge(base, block),
            _ => self.resources.push(block.clone()),
        }
    }

    fn declare_provider(&mut self, block: &Arc<Block>, is_override: bool) {
        let is_same = |base: &&mut Arc<Block>| base.labels == block.labels && alias(base) == alias(block);
        match self.provider_blocks.iter_mut().find(is_same) {
            Some(base) if is_override => overrides::merge(base, block),
            _ => self.provider_blocks.push(block.clone()),
        }
    }

    fn declare_settings(&mut self, settings: &Arc<Block>) {
        for block in &settings.body.blocks {
            match block.kind.as_str() {
                "backend" | "cloud" => self.backend = Some(block.clone()),
                "required_providers" => {
                    let entries = block.body.attributes.iter().map(ProviderEntry::read);
                    self.required_providers.extend(entries.map(|entry| (entry.local_name.clone(), entry)));
                }
                _ => {}
            }
        }
        self.settings.push(settings.clone());
    }
}

fn declare_named(blocks: &mut Named<Arc<Block>>, name: Name, block: &Arc<Block>, is_override: bool) {
    match blocks.get_mut(&name) {
        Some(base) if is_override => overrides::merge(base, block),
        Some(_) => {}
        None => drop(blocks.insert(name, block.clone())),
    }
}

/// The `alias` of a provider block.
pub(crate) fn alias(provider: &Block) -> Option<&str> {
    provider.body.expr("alias")?.as_str()
}

/// The local name and alias of the provider that a resource block uses.
pub(crate) fn provider_of(resource: &Block) -> (&str, Option<&str>) {
    let kind = resource.label(0);
    let implied = (&kind[..kind.bytes().take_while(|&byte| byte != b'_').count()], None);
    resource.body.expr("provider").and_then(provider_address).unwrap_or(implied)
}

/// Reads `aws`, `aws.west` or the old quoted `"aws.west"`.
pub(crate) fn provider_address(expr: &Expr) -> Option<(&str, Option<&str>)> {
    if let Some(text) = expr.as_str() {
        return Some(text.split_once('.').map_or((text, None), |(name, alias)| (name, Some(alias))));
    }
    let (name, steps) = expr.as_traversal()?;
    Some((name, steps.first().and_then(|step| step.as_attribute()).map(Name::as_str)))
}
