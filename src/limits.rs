//! Bounds on what scanned input can make terravet do. Reaching one is always reported.
//!
//! `docs/limits.md` lists them for users. The parsers keep their own in `syntax`.

use std::time::Duration;

/// The largest source, template or data file that is read. Plans have no such limit.
pub(crate) const FILE_BYTES: u64 = 16 << 20;
/// The most symbolic links that one path may lead through, as on Linux.
pub(crate) const SYMLINKS: usize = 40;
/// The longest string that an expression may build.
pub(crate) const STRING_BYTES: usize = 16 << 20;
/// The most values that one collection may hold at any depth. Long strings count once per 32 bytes.
pub(crate) const VALUE_WEIGHT: usize = 2_000_000;
/// The deepest nesting of collections in one value.
pub(crate) const VALUE_DEPTH: usize = 1_100;
/// The deepest chain of expressions and named values that wait for one another.
pub(crate) const EVALUATION_DEPTH: u32 = 4_000;
/// The most work spent on one attribute, local or output, in evaluation steps.
pub(crate) const EXPRESSION_STEPS: usize = 5_000_000;
/// The most work spent on one root, in evaluation steps.
pub(crate) const ROOT_STEPS: usize = 16_000_000;
/// The most values that the resources and modules of one root may hold, counted as for [`VALUE_WEIGHT`].
pub(crate) const ROOT_WEIGHT: usize = 3_200_000;
/// After this many roots have reached a limit at some cost, or hold [`BLOCK_INSTANCES`] instances,
/// the later roots of a run get a reduced budget.
pub(crate) const RUNAWAY_ROOTS: usize = 2;
/// What a reduced budget divides [`ROOT_STEPS`] and [`ROOT_WEIGHT`] by.
pub(crate) const REDUCTION: usize = 160;
/// The most instances of one resource, module call or dynamic block.
pub(crate) const BLOCK_INSTANCES: usize = 100_000;
/// The most resource instances in one root.
pub(crate) const ROOT_INSTANCES: usize = 250_000;
/// The deepest chain of module calls.
pub(crate) const MODULE_DEPTH: usize = 64;
/// The most module instances in one root.
pub(crate) const MODULE_INSTANCES: usize = 20_000;
/// The deepest chain of `templatefile` calls.
pub(crate) const TEMPLATE_DEPTH: u32 = 32;
/// The deepest chain of `read_terragrunt_config` calls.
pub(crate) const TERRAGRUNT_DEPTH: usize = 32;
/// The most units and nested stacks that one Terragrunt stack may expand to.
pub(crate) const STACK_UNITS: usize = 5_000;
/// The most environments that are found for one root.
pub(crate) const ENVIRONMENTS: usize = 100;
/// The stack of each worker thread, sized for the depths above.
pub(crate) const STACK_BYTES: usize = 64 << 20;
/// Under a cap on the address space, one thread is started for each this much. Its stack alone is part of it.
pub(crate) const THREAD_ADDRESS_BYTES: usize = 512 << 20;
/// The most that gzip data in user-data may unpack to.
pub(crate) const GUNZIP_BYTES: usize = 16 << 20;
/// The most encodings around one text of user-data, and the deepest nesting of its MIME parts.
pub(crate) const ENCODING_LAYERS: usize = 8;
/// The most substitutions such as `$(…)` in one shell script. The parser recurses for each nested one.
pub(crate) const SHELL_SUBSTITUTIONS: usize = 4_000;
/// The deepest nesting of compound commands in a shell script. The parser's time can double with each level.
pub(crate) const SHELL_DEPTH: usize = 12;
/// The deepest nesting of lists and mappings in YAML.
pub(crate) const YAML_DEPTH: usize = 128;
/// The most nodes that are written in one YAML text.
pub(crate) const YAML_NODES: usize = 500_000;
/// The most nodes that the aliases of one YAML text may stand for. Long scalars count once per 32 bytes.
pub(crate) const YAML_ALIAS_NODES: usize = 250_000;
/// The most mappings that one GitLab job is made of through `extends`. GitLab allows fewer.
pub(crate) const PIPELINE_EXTENDS: usize = 64;
/// The longest chain of `!reference` tags. GitLab allows a shorter one.
pub(crate) const PIPELINE_REFERENCES: usize = 64;
/// The most items of one list of a GitLab job, nested lists included.
pub(crate) const PIPELINE_ITEMS: usize = 10_000;
/// The most variables that one word of a pipeline expands, those inside others included.
pub(crate) const PIPELINE_EXPANSIONS: usize = 64;
/// The longest regular expression of a CloudStack filter that is read. Rules read it again for each instance.
pub(crate) const FILTER_PATTERN_BYTES: usize = 512;
/// The most steps that the traffic from the internet is followed for in one root, over all its paths.
pub(crate) const PATH_STEPS: usize = 20_000_000;
/// The most that one archive or repository may take to download, and the most that it may unpack to.
pub(crate) const FETCH_DOWNLOAD_BYTES: u64 = 128 << 20;
pub(crate) const FETCH_UNPACKED_BYTES: u64 = 512 << 20;
/// The most files in one download.
pub(crate) const FETCH_FILES: usize = 50_000;
/// The most remote modules in one run.
pub(crate) const FETCH_MODULES: usize = 5_000;
/// The most that is read of a registry's answer.
pub(crate) const FETCH_ANSWER_BYTES: u64 = 16 << 20;
pub(crate) const FETCH_REDIRECTS: usize = 10;
/// How often a failure that may pass is tried again, and the longest `Retry-After` that is waited for.
pub(crate) const FETCH_RETRIES: u32 = 3;
pub(crate) const FETCH_PAUSE: Duration = Duration::from_secs(60);
/// The longest that a server may stay silent, and that one request or git command may take.
pub(crate) const FETCH_SILENCE: Duration = Duration::from_secs(30);
pub(crate) const FETCH_TIME: Duration = Duration::from_secs(300);
