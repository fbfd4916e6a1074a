//! Which rules apply where, and how severely: the flags, then the configuration, then each rule's default.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::{RunError, Settings, custom};
use crate::catalog::{Rule, Severity};
use crate::config::{Config, Configs, PathPatterns, RuleChoices, RulePattern, Written};
use crate::finding::Finding;
use crate::span::{FileId, Span};
use crate::suppress::{ForeignComment, are_enough, former_rule};
use crate::workspace::{Files, Workspace};

pub(super) struct Policy<'a> {
    pub configs: Configs<'a>,
    /// Every rule there is, by id.
    pub rules: Vec<&'static Rule>,
    files: &'a Files,
    /// They were named, so no pattern excludes them.
    plans: &'a [PathBuf],
    /// `--enable` and `--disable`.
    flags: RuleChoices,
    only: Vec<RulePattern>,
    excluded: Vec<PathPatterns>,
    /// The configurations of the scanned folders, by path.
    in_use: BTreeMap<PathBuf, Arc<Config>>,
    /// For a custom rule that only configurations load, their paths.
    loaded_by: FxHashMap<&'static str, Vec<PathBuf>>,
}

/// The patterns of `--exclude`, from the working folder and from each folder that was named.
pub(super) fn excluded(settings: &Settings, folders: &[PathBuf]) -> Result<Vec<PathPatterns>, RunError> {
    let bases = std::iter::once(&settings.working_dir).chain(folders).filter(|_| !settings.exclude.is_empty());
    let patterns = |base: &PathBuf| PathPatterns::new(base, settings.exclude.iter().map(String::as_str));
    bases.map(patterns).collect::<Result<_, _>>().map_err(|why| RunError(format!("cannot use `--exclude`: {why}")))
}

impl<'a> Policy<'a> {
    /// `rules` stands in for the built-in ones and those of `--rules-dir`.
    pub fn new(
        settings: &'a Settings,
        workspace: &'a Workspace,
        rules: Vec<&'static Rule>,
    ) -> Result<Policy<'a>, RunError> {
        let configs =
            Configs::new(&workspace.files, &settings.working_dir, settings.config.as_deref()).map_err(RunError)?;
        let mut in_use = BTreeMap::new();
        let dirs = workspace
            .roots
            .iter()
            .map(|root| root.dir())
            .chain(workspace.folders.iter().chain(&workspace.targets.readable).map(PathBuf::as_path));
        for dir in dirs {
            in_use.extend(configs.of(dir).map_err(RunError)?.map(|config| (config.file.path.clone(), config)));
        }
        let (rules, loaded_by) = custom::add_configured(settings, &workspace.files, rules, in_use.values())?;
        let given = |texts: &[String]| {
            texts.iter().map(|text| Written { value: RulePattern::new(text), span: Span::NONE }).collect()
        };
        let policy = Policy {
            flags: RuleChoices {
                enable: given(&settings.enable),
                disable: given(&settings.disable),
                ..RuleChoices::default()
            },
            only: settings.only.iter().map(|text| RulePattern::new(text)).collect(),
            excluded: excluded(settings, &workspace.targets.folders)?,
            files: &workspace.files,
            plans: &workspace.targets.plans,
            configs,
            rules,
            in_use,
            loaded_by,
        };
        policy
            .flags
            .patterns()
            .map(|pattern| &pattern.value)
            .chain(&policy.only)
            .try_for_each(|pattern| pattern.check(&policy.rules))
            .map_err(RunError)?;
        for config in policy.in_use.values() {
            for pattern in all_choices(config).flat_map(RuleChoices::patterns) {
                pattern
                    .value
                    .check(&policy.rules)
                    .map_err(|why| RunError(config.mistake(&settings.working_dir, pattern.span, &why)))?;
            }
            for entry in all_choices(config).flat_map(|choices| &choices.skip) {
                let why = match ForeignComment::configured(&entry.value) {
                    Some(skip) if policy.rules.iter().flat_map(|it| it.all_replaced()).any(|id| skip.names(id)) => {
                        continue;
                    }
                    Some(skip) => format!("no rule replaces `{}`; a rule of terravet goes in `disable`", skip.written),
                    None => "an entry of `skip` is ID or ID:exp:YYYY-MM-DD".to_owned(),
                };
                return Err(RunError(config.mistake(&settings.working_dir, entry.span, &why)));
            }
        }
        Ok(policy)
    }

    pub fn configs_in_use(&self) -> impl Iterator<Item = &Arc<Config>> {
        self.in_use.values()
    }

    /// Takes out of `findings` those that the `skip` of their configuration hides, and gives them.
    pub fn take_skipped(&self, findings: &mut Vec<Finding>, today: Date) -> Vec<Finding> {
        let mut skips = Vec::new();
        for config in self.in_use.values() {
            let overrides = config.overrides.iter().map(|(paths, choices)| (Some(paths), choices));
            for (paths, choices) in overrides.chain([(None, &config.rules)]) {
                let entries = choices.skip.iter().filter_map(|entry| ForeignComment::configured(&entry.value));
                skips.extend(entries.filter(|skip| skip.holds(today, None)).map(|skip| (config, paths, skip)));
            }
        }
        let is_skipped = |finding: &mut Finding| {
            let spans = std::iter::once(&finding.span).chain(&finding.holders);
            let files: Vec<_> = spans.filter_map(|span| self.files.get(span.file)).collect();
            let Some(own) = files.last().and_then(|file| self.config_of(&file.path)) else { return false };
            let fitting = skips.iter().filter(|(config, paths, _)| {
                config.file.path == own.file.path
                    && paths.is_none_or(|paths| files.iter().any(|file| paths.covers(&file.path)))
            });
            are_enough(&fitting.map(|(.., skip)| skip).collect::<Vec<_>>(), finding)
        };
        if skips.is_empty() { Vec::new() } else { findings.extract_if(.., is_skipped).collect() }
    }

    /// The rules that are on somewhere.
    pub fn enabled(&self) -> Vec<&'static Rule> {
        let is_configured = |rule: &Rule| {
            self.in_use
                .values()
                .flat_map(|config| all_choices(config))
                .any(|choices| choices.verdict(rule, None) == Some(true))
        };
        self.rules
            .iter()
            .copied()
            .filter(|rule| self.flag(rule, None).unwrap_or_else(|| rule.is_default || is_configured(rule)))
            .collect()
    }

    fn flag(&self, rule: &Rule, former: Option<&Rule>) -> Option<bool> {
        let listed = || (!self.only.is_empty()).then(|| self.only.iter().any(|pattern| pattern.names(rule)));
        self.flags.verdict(rule, former).or_else(listed)
    }

    /// The configuration that governs the file or folder at `path`. A faulty one has ended the run before.
    fn config_of(&self, path: &Path) -> Option<Arc<Config>> {
        self.configs.of(if self.files.is_folder(path) { path } else { path.parent()? }).ok()?
    }

    pub fn excludes(&self, path: &Path) -> bool {
        let mut all = self.excluded.iter().chain(self.in_use.values().map(|config| &config.exclude));
        all.any(|patterns| patterns.covers(path)) && !self.plans.iter().any(|plan| plan == path)
    }

    /// The severity of `rule` for something written in `paths`, the last of which is in its root; `None` if it is off there.
    /// The inner `None` leaves the severity to the rule.
    pub fn verdict(&self, rule: &Rule, former: Option<&Rule>, paths: &[&Path]) -> Option<Option<Severity>> {
        let config = self.config_of(paths.last()?);
        let overrides = config.iter().flat_map(|config| config.overrides.iter().rev());
        let fitting = overrides
            .filter(|(patterns, _)| paths.iter().any(|path| patterns.covers(path)))
            .map(|(_, choices)| choices);
        let choices: Vec<&RuleChoices> = fitting.chain(config.iter().map(|config| &config.rules)).collect();
        let is_loaded = self
            .loaded_by
            .get(rule.id)
            .is_none_or(|by| config.as_ref().is_some_and(|config| by.contains(&config.file.path)));
        let is_on = self
            .flag(rule, former)
            .or_else(|| choices.iter().find_map(|choices| choices.verdict(rule, former)))
            .unwrap_or(rule.is_default);
        (is_on && is_loaded).then(|| choices.iter().find_map(|choices| choices.severity(rule, former)))
    }

    /// Drops the findings of rules that are off where they lie, and sets the severity of the rest.
    pub fn apply(&self, findings: &mut Vec<Finding>) {
        let mut verdicts: FxHashMap<(_, _, Vec<FileId>), Option<Option<Severity>>> = FxHashMap::default();
        findings.retain_mut(|finding| {
            let ids = std::iter::once(&finding.span).chain(&finding.holders).map(|span| span.file).collect();
            let verdict = *verdicts.entry((finding.rule.id, finding.check, ids)).or_insert_with_key(|(.., ids)| {
                let files: Vec<_> = ids.iter().filter_map(|&id| self.files.get(id)).collect();
                let paths: Vec<&Path> = files.iter().map(|file| file.path.as_path()).collect();
                self.verdict(finding.rule, former_rule(finding), &paths).filter(|_| !self.excludes(paths[0]))
            });
            finding.severity = verdict.flatten().unwrap_or(finding.severity);
            verdict.is_some()
        });
    }
}

fn all_choices(config: &Config) -> impl Iterator<Item = &RuleChoices> {
    std::iter::once(&config.rules).chain(config.overrides.iter().map(|(_, choices)| choices))
}
