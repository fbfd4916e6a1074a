//! Loads users' rule files.

use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::targets::unreadable;
use super::{RunError, Settings};
use crate::catalog::header::{ConfigError, Header, NO_SUBJECT, is_description};
use crate::catalog::{BUILT_IN, Rule};
use crate::config::{Config, Configs};
use crate::rules::{constants, validate};
use crate::span::Span;
use crate::syntax::{self, Attribute, Block, Body};
use crate::value::Value;
use crate::workspace::{FileKind, Files, relative, repository_of};

/// The rules in the `.hcl` files under `dir`, by path. `files` confines what is read.
pub(super) fn load(files: &Files, dir: &Path, working_dir: &Path) -> Result<Vec<&'static Rule>, RunError> {
    let shown = |path: &Path| relative(path, working_dir);
    let mut texts = Vec::new();
    let mut pending = vec![(dir.to_owned(), FileKind::Folder)];
    while let Some((path, kind)) = pending.pop() {
        let name = shown(&path);
        if kind == FileKind::Folder {
            let entries = files.entries(&path).map_err(|error| unreadable(Path::new(&name), &error))?;
            let visible = entries.iter().rev().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"."));
            pending.extend(visible.map(|(name, kind)| (path.join(name), *kind)));
        } else if path.extension().is_some_and(|extension| extension == "hcl") {
            let file = files.read(&path).map_err(|error| unreadable(Path::new(&name), &error))?;
            texts.push((name, file.text.to_string()));
        }
    }
    // Rules live as long as the process, and the language server loads them for every check.
    static READ: LazyLock<Mutex<FxHashMap<Texts, Vec<&'static Rule>>>> = LazyLock::new(Mutex::default);
    let rules = match READ.lock().unwrap_or_else(PoisonError::into_inner).entry(texts) {
        Entry::Occupied(entry) => entry.get().clone(),
        Entry::Vacant(entry) => {
            let rules = read(entry.key())?;
            entry.insert(rules).clone()
        }
    };
    if rules.is_empty() {
        return Err(RunError(format!("`{}` holds no rule: rule files end in `.hcl`", shown(dir))));
    }
    Ok(rules)
}

/// The name and text of each rule file of a folder.
type Texts = Vec<(String, String)>;

fn read(texts: &Texts) -> Result<Vec<&'static Rule>, RunError> {
    let read = texts.iter().map(|(name, text)| RuleFile::parse(name.clone(), text)).collect::<Result<Vec<_>, _>>()?;
    let (holders, locals): (Vec<&RuleFile>, Vec<&Attribute>) =
        read.iter().flat_map(|file| file.locals().map(move |it| (file, it))).unzip();
    let constants = constants(&locals).map_err(|(index, why)| holders[index].fatal((locals[index].span, why)))?;
    let mut rules = Vec::new();
    for file in &read {
        rules.extend(file.rules(&constants).map_err(|mistake| file.fatal(mistake))?);
    }
    Ok(rules)
}

struct RuleFile {
    name: &'static str,
    text: &'static str,
    body: Body,
}

impl RuleFile {
    fn parse(name: String, text: &str) -> Result<RuleFile, RunError> {
        let file = RuleFile { name: name.leak(), text: text.to_owned().leak(), body: Body::default() };
        let document = syntax::parse_raw_heredocs(Span::NONE.file, text)
            .map_err(|error| file.fatal((error.span, error.message)))?;
        match document.body.attributes.first() {
            Some(stray) => Err(file.fatal((stray.span, "a constant belongs in a `locals { … }` block".into()))),
            None => Ok(RuleFile { body: document.body, ..file }),
        }
    }

    fn fatal(&self, (span, why): ConfigError) -> RunError {
        RunError(format!("{}:{}: {why}", self.name, self.text[..span.start as usize].split('\n').count()))
    }

    fn locals(&self) -> impl Iterator<Item = &Attribute> {
        self.body.blocks_of("locals").flat_map(|block| &block.body.attributes)
    }

    fn rules(&self, constants: &Value) -> Result<Vec<&'static Rule>, ConfigError> {
        let mut ids = FxHashSet::default();
        let rule = |block: &Arc<Block>| {
            let header = Header::read(block)?;
            validate(block, constants)?;
            if !ids.insert(header.id.clone()) {
                return Err((block.header, format!("the id `{}` is taken by a rule above", header.id)));
            }
            if Rule::built_in(&header.id).is_none() {
                if let Some(empty) = block.body.blocks_of("check").find(|check| is_description(check)) {
                    return Err((empty.header, NO_SUBJECT.into()));
                }
                if header.checks.iter().all(|check| check.types.is_empty()) {
                    return Err((block.header, format!("rule `{}` needs a `check` block", header.id)));
                }
            }
            Ok(Rule::custom(header, block.clone(), self.name, self.text, constants.clone()))
        };
        self.body.blocks.iter().filter(|block| block.kind != "locals").map(rule).collect()
    }
}

/// The built-in rules and those of `--rules-dir`, by id.
pub(super) fn named(settings: &Settings) -> Result<Vec<&'static Rule>, RunError> {
    let mut rules: Vec<&Rule> = BUILT_IN.iter().collect();
    for dir in &settings.rules_dirs {
        rules.extend(load_named(dir, &settings.working_dir)?);
    }
    distinct(rules)
}

/// For each rule that only configurations load, the paths of those.
pub(super) type LoadedBy = FxHashMap<&'static str, Vec<PathBuf>>;

/// Adds the rules that `configs` load.
pub(super) fn add_configured<'a>(
    settings: &Settings,
    files: &Files,
    mut rules: Vec<&'static Rule>,
    configs: impl Iterator<Item = &'a Arc<Config>>,
) -> Result<(Vec<&'static Rule>, LoadedBy), RunError> {
    let named: FxHashSet<&str> = rules.iter().map(|rule| rule.id).collect();
    let mut loaded_by = LoadedBy::default();
    for config in configs {
        for dir in &config.rules_dirs {
            let unreadable = |error| {
                RunError(config.mistake(&settings.working_dir, dir.span, &format!("cannot read the folder: {error}")))
            };
            // A configuration that the user named may lie outside the repository, with its rules.
            let loaded = match settings.config {
                Some(_) => load_named(&dir.value, &settings.working_dir)?,
                None => load(files, &files.resolve(&dir.value).map_err(unreadable)?, &settings.working_dir)?,
            };
            for rule in loaded.iter().filter(|rule| !named.contains(rule.id)) {
                loaded_by.entry(rule.id).or_default().push(config.file.path.clone());
            }
            rules.extend(loaded);
        }
    }
    Ok((distinct(rules)?, loaded_by))
}

/// Every rule that a check of the working folder would know, by id.
pub(crate) fn known(settings: &Settings) -> Result<Vec<&'static Rule>, RunError> {
    let dir = &settings.working_dir;
    let files = Files::new(vec![repository_of(dir).unwrap_or(dir).to_owned()]);
    let config =
        Configs::new(&files, dir, settings.config.as_deref()).and_then(|configs| configs.of(dir)).map_err(RunError)?;
    Ok(add_configured(settings, &files, named(settings)?, config.iter())?.0)
}

/// Sorts by id. A file may be loaded twice, but no two may define one id, present or former.
fn distinct(mut rules: Vec<&'static Rule>) -> Result<Vec<&'static Rule>, RunError> {
    let mut seen = FxHashSet::default();
    rules.retain(|rule| !rule.is_custom() || seen.insert((rule.id, rule.file)));
    rules.sort_by_key(|rule| rule.id);
    let mut owners: FxHashMap<&str, &Rule> = FxHashMap::default();
    let custom = rules.iter().copied().filter(|rule| rule.is_custom());
    for rule in rules.iter().copied().filter(|rule| !rule.is_custom()).chain(custom) {
        if let Some((id, first)) = rule.ids().find_map(|id| Some((id, owners.insert(id, rule)?))) {
            let owner =
                if first.is_custom() { format!("a rule in `{}`", first.file) } else { "a built-in rule".to_owned() };
            let line = rule.line_of(rule.block().header);
            return Err(RunError(format!("{}:{line}: the id `{id}` is taken by {owner}", rule.file)));
        }
    }
    Ok(rules)
}

/// The rules under a folder that the user named.
pub(crate) fn load_named(dir: &Path, working_dir: &Path) -> Result<Vec<&'static Rule>, RunError> {
    let resolved = working_dir.join(dir).canonicalize().map_err(|error| unreadable(dir, &error.into()))?;
    load(&Files::new(vec![resolved.clone()]), &resolved, working_dir)
}
