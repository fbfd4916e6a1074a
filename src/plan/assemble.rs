//! Puts a plan's instances and provider blocks into a root.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::configuration::{Configuration, ProviderBlock};
use super::values::{is_same_scalar, placed};
use super::{Instance, Plan, address};
use crate::model::{ModuleId, Provider, Resource, Root, Subject};
use crate::value::{Flags, Reference, ResourceId, Value};
use crate::workspace::{Constraint, Dialect, Mode, ProviderSource};

/// Bodies are explained this many at a time, so that only so many exist twice.
const BATCH: usize = 2048;

impl Plan {
    /// The plan alone. Everything in it stands at line 1 of its file.
    pub fn into_root(self) -> Root<'static> {
        let mut root = Root::new(None);
        let file = self.changes.file;
        self.add_to(&mut root, |address| Subject::new(address.clone(), file));
        root
    }

    /// Adds the instances and changes, and the provider blocks that `root` lacks, each where `locate` says.
    pub(super) fn add_to(self, root: &mut Root<'_>, locate: impl Fn(&SmolStr) -> Subject) {
        let Plan { instances, configuration, mut changes, mut unchecked, .. } = self;
        let first = root.all.len();
        let mut builder = Builder::new(root, &configuration);
        let provider_blocks: FxHashMap<&str, ResourceId> = (configuration.providers.iter())
            .filter_map(|(key, block)| Some((key.as_str(), builder.provider_block(block, &locate)?)))
            .collect();
        builder.root.all.reserve_exact(instances.len());
        for instance in instances {
            let key = configuration.block(&instance.address).map(|block| configuration.provider_key(block));
            let subject = locate(&instance.address);
            builder.add(instance, subject, key.and_then(|key| provider_blocks.get(key).copied()));
        }
        let modules = builder.module_addresses();
        root.providers.sort_by(|a, b| a.source.cmp(&b.source));

        let ids: FxHashMap<SmolStr, ResourceId> = root.resources().map(|r| (r.address.clone(), r.id)).collect();
        for start in (first..root.all.len()).step_by(BATCH) {
            let batch = start..root.all.len().min(start + BATCH);
            let explain = |resource: &Resource| {
                let targets = Targets { all: &root.all, ids: &ids, module: modules.get(&resource.module)? };
                let expressions = &configuration.block(&resource.address)?.expressions;
                expressions.explain(&resource.body, &|references, value| targets.resolve(references, value))
            };
            let finish = |it: &Resource| placed(explain(it).as_ref().unwrap_or(&it.body), it.header());
            let bodies: Vec<Value> = root.all[batch.clone()].par_iter().map(finish).collect();
            root.all[batch].iter_mut().zip(bodies).for_each(|(resource, body)| resource.body.kind = body.kind);
        }
        for subject in changes.subjects_mut() {
            *subject = Subject { resource: ids.get(&subject.address).copied(), ..locate(&subject.address) };
        }
        root.unchecked.append(&mut unchecked);
        root.changes = Some(changes);
    }
}

struct Builder<'a, 'w> {
    root: &'a mut Root<'w>,
    /// By address. Those beyond [`Root::modules`] only tell one module from another.
    modules: FxHashMap<SmolStr, ModuleId>,
    /// By the source address as the plan spells it.
    providers: FxHashMap<SmolStr, Arc<Provider>>,
    configuration: &'a Configuration,
}

impl<'a, 'w> Builder<'a, 'w> {
    fn new(root: &'a mut Root<'w>, configuration: &'a Configuration) -> Builder<'a, 'w> {
        let modules = root.modules.iter().zip(0..).map(|(module, id)| (module.address.clone(), ModuleId(id))).collect();
        let mut builder = Builder { root, modules, providers: FxHashMap::default(), configuration };
        builder.module(SmolStr::default());
        builder
    }

    fn module(&mut self, address: SmolStr) -> ModuleId {
        let next = ModuleId((self.root.modules.len() + self.modules.len()) as u32);
        *self.modules.entry(address).or_insert(next)
    }

    fn module_addresses(self) -> FxHashMap<ModuleId, SmolStr> {
        self.modules.into_iter().map(|(address, id)| (id, address)).collect()
    }

    fn provider(&mut self, address: &SmolStr) -> Arc<Provider> {
        if let Some(provider) = self.providers.get(address) {
            return provider.clone();
        }
        let source = ProviderSource::parse(address);
        let known = self.root.providers.iter().find(|provider| provider.source == source).cloned();
        let provider = known.unwrap_or_else(|| {
            let mut provider = Provider::new(source.clone());
            let is_about_it = |block: &&ProviderBlock| match &block.full_name {
                Some(address) => ProviderSource::parse(address) == source,
                None => block.name == source.name,
            };
            for block in self.configuration.providers.values().filter(is_about_it) {
                let constraint = Constraint::parse(&block.version_constraint, Dialect::Provider);
                provider.constraint.and(&constraint.unwrap_or_default());
            }
            let provider = Arc::new(provider);
            self.root.providers.push(provider.clone());
            provider
        });
        self.providers.insert(address.clone(), provider.clone());
        provider
    }

    /// `None` for an entry that only requires a provider.
    fn provider_block(&mut self, block: &ProviderBlock, locate: impl Fn(&SmolStr) -> Subject) -> Option<ResourceId> {
        let provider = self.provider(source_of(block));
        let dot = if block.alias.is_empty() { "" } else { "." };
        let address = address::within(&block.module_address, &format!("provider.{}{dot}{}", block.name, block.alias));
        let is_same = |other: &&Resource| other.mode == Mode::Provider && address::of_block(&other.address) == address;
        if let Some(written) = self.root.all.iter().find(is_same) {
            return Some(written.id);
        }
        let instance = Instance {
            body: block.expressions.constants()?,
            address: address.into(),
            module: block.module_address.clone(),
            mode: Mode::Provider,
            kind: provider.source.name.clone(),
            name: block.alias.clone(),
            provider: source_of(block).clone(),
        };
        let subject = locate(&instance.address);
        Some(self.add(instance, subject, None))
    }

    fn add(&mut self, instance: Instance, subject: Subject, provider_block: Option<ResourceId>) -> ResourceId {
        let Instance { address, module, mode, kind, name, provider, mut body } = instance;
        body.origin = subject.header;
        let id = ResourceId(self.root.all.len() as u32);
        let (module, provider) = (self.module(module), self.provider(&provider));
        self.root.all.push(Resource {
            id,
            rank: id.0,
            mode,
            kind,
            name,
            address,
            module,
            calls: subject.calls,
            body: body.with_flags(Flags::BLOCK),
            is_uncertain: false,
            provider,
            provider_block,
            syntax: None,
            memo: Default::default(),
        });
        id
    }
}

/// Plans made before Terraform 1.2 give only a provider's local name.
fn source_of(block: &ProviderBlock) -> &SmolStr {
    block.full_name.as_ref().unwrap_or(&block.name)
}

/// The instances that the expressions of one module instance can name.
struct Targets<'a> {
    all: &'a [Resource],
    ids: &'a FxHashMap<SmolStr, ResourceId>,
    module: &'a str,
}

impl Targets<'_> {
    /// An expression that reads `a.b[0].id` lists that, `a.b[0]` and `a.b`. Any other entry means that it reads more.
    fn resolve(&self, references: &[&str], value: &Value) -> Option<Reference> {
        let longest = references.iter().max_by_key(|reference| reference.len())?;
        let leads_there =
            |reference: &&str| longest.strip_prefix(reference).is_some_and(|rest| !rest.starts_with(is_in_name));
        if !references.iter().all(leads_there) {
            return None;
        }
        let (target, path) = references.iter().find_map(|reference| {
            let path = longest[reference.len()..].strip_prefix('.')?;
            Some((&self.all[self.ids.get(address::within(self.module, reference).as_str())?.0 as usize], path))
        })?;
        let attribute = target.body.get(address::steps(path).next()?.name)?;
        let is_that_attribute =
            if value.is_unknown() { !attribute.is_wholly_known() } else { is_same_scalar(value, attribute) };
        is_that_attribute.then(|| Reference { resource: target.id, kind: target.kind.clone(), path: path.into() })
    }
}

fn is_in_name(character: char) -> bool {
    !matches!(character, '.' | '[')
}
