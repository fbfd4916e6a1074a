//! The functions that read files and render templates. Paths start at the root module's folder, as in
//! Terraform, and reach nothing outside the repository.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use globset::{Glob, GlobBuilder, GlobMatcher};
use rustc_hash::FxHashMap;

use super::evaluator::Evaluator;
use super::failures::is_written_by_resource;
use super::function_names::DIGESTS;
use super::{Scope, template};
use crate::model::RootError;
use crate::plurals::counted;
use crate::span::Span;
use crate::syntax::{self, Expr, SyntaxError};
use crate::unchecked::UncheckedKind;
use crate::value::{
    Cause, Encoding, EvalError, Flags, Inside, Kind, Marks, Outcome, Piece, TerraformError, TerraformErrorKind,
    TextBuilder, Type, Value,
};
use crate::workspace::{ReadError, TextEncoding, normalize, relative};
use crate::{functions, limits};

/// Files that people write and commit. Archives, keys and the like are often made or fetched before Terraform runs.
const SOURCE_EXTENSIONS: [&str; 12] =
    ["tftpl", "tpl", "tmpl", "sh", "ps1", "py", "sql", "json", "yaml", "yml", "xml", "cfg"];

/// A file with one of these in its path is each user's own.
const PRIVATE_WORDS: [&str; 8] = ["secret", "cred", "key", "token", "account", "auth", "kubeconfig", "local"];

/// The compiled patterns of `fileset`. A few serve every instance of every module.
#[derive(Default)]
struct Matchers(Mutex<FxHashMap<String, Arc<GlobMatcher>>>);

impl Matchers {
    const KEPT: usize = 64;

    fn of(&self, glob: &Glob) -> Arc<GlobMatcher> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if known.len() >= Matchers::KEPT {
            known.clear();
        }
        known.entry(glob.glob().to_owned()).or_insert_with(|| Arc::new(glob.compile_matcher())).clone()
    }
}

/// A call of a function whose first argument is a known path.
struct FileCall<'a, 'w, 'i> {
    evaluator: &'a Evaluator<'w, 'i>,
    scope: Scope<'a>,
    /// The argument, and the absolute path that it names.
    written: &'a Value,
    path: PathBuf,
    span: Span,
    is_template: bool,
}

impl Evaluator<'_, '_> {
    pub fn call_file_function(&self, scope: Scope<'_>, name: &str, arguments: &[Value], span: Span) -> Option<Outcome> {
        let arity = match name {
            "templatefile" | "templatestring" | "fileset" => 2,
            "file" | "filebase64" | "fileexists" => 1,
            "yamldecode" | "jsondecode" => return self.decode_file(name, arguments),
            _ if DIGESTS.contains(&name) => 1,
            _ => return None,
        };
        if arguments.len() != arity || arguments.iter().any(Value::is_null) {
            return Some(Err(EvalError::new(format!("`{name}` takes {}, and no null", counted(arity, "argument")))));
        }
        Some(arguments[0].convert(&Type::String).and_then(|first| {
            if name == "templatestring" {
                return self.render_string(scope, &first, &arguments[1], span);
            }
            let is_made_later = is_written_by_resource(&first);
            let Some(path) = first.as_str().filter(|_| !is_made_later) else {
                return Ok(unread(
                    &first,
                    if name == "fileset" || name == "fileexists" { Type::Any } else { Type::String },
                    span,
                ));
            };
            // Terraform expands `~` to the home folder, which is outside the repository.
            let in_code = if path.starts_with('~') { PathBuf::from(path) } else { self.dir.module.dir.join(path) };
            let own = self.dir.laid_over(path).filter(|own| self.reader().resolve(own).is_ok());
            let path = own.clone().unwrap_or_else(|| in_code.clone());
            let call =
                FileCall { evaluator: self, scope, written: &first, path, span, is_template: name == "templatefile" };
            let result = match name {
                "file" => call.text(),
                "filebase64" => call.base64(),
                "fileexists" => call.exists(),
                "fileset" if own.is_some() => {
                    let sets =
                        [call.matches(&arguments[1])?, FileCall { path: in_code, ..call }.matches(&arguments[1])?];
                    functions::call("setunion", &sets, span).expect("`setunion` is built in")
                }
                "fileset" => call.matches(&arguments[1]),
                "templatefile" => call.render(&arguments[1]),
                digest => call.digest(digest.trim_start_matches("file")),
            };
            Ok(result?.sensitive_if(first.is_sensitive()))
        }))
    }

    /// Decodes the unmarked content of a whole file, once however many module instances read it. `None` for other text.
    fn decode_file(&self, function: &str, arguments: &[Value]) -> Option<Outcome> {
        let [text] = arguments else { return None };
        let is_raw = text.flags == Flags::LITERAL | Flags::RAW_FILE && text.flow().is_none();
        let file =
            self.workspace.files.get(text.origin.file).filter(|file| is_raw && text.as_str() == Some(&file.text))?;
        file.decoded[usize::from(function == "jsondecode")]
            .get_or_init(|| functions::call(function, arguments, file.span()))
            .clone()
    }

    /// `templatestring`, and what the `template_file` data source does.
    pub(super) fn render_string(&self, scope: Scope<'_>, text: &Value, variables: &Value, span: Span) -> Outcome {
        let Some(source) = text.as_str() else { return Ok(Value::unknown_from([text], Type::String, span)) };
        let whole_file = self.workspace.files.get(text.origin.file).filter(|file| file.text == source);
        let rendered = match whole_file {
            Some(file) => self.render(scope, file.template(), variables, span)?,
            None => {
                let parsed =
                    syntax::parse_template(Span::NONE.file, source).map_err(|error| EvalError::new(error.message))?;
                placed_at(self.render(scope.strict(), Ok(&parsed), variables, span)?, text.origin)?
            }
        };
        Ok(rendered.marked(&Marks { sensitive: text.is_sensitive(), flow: text.flow().cloned() }))
    }

    fn render(&self, scope: Scope<'_>, parsed: Result<&Expr, &SyntaxError>, variables: &Value, call: Span) -> Outcome {
        let broken = |problems: Vec<RootError>| {
            if scope.is_strict {
                return Err(EvalError::new("the template is malformed, or names a variable that it is not given"));
            }
            problems.into_iter().for_each(|problem| self.note_problem(problem));
            Ok(Value::unknown_of(Type::String, Cause::because("the template cannot be rendered"), call))
        };
        let parsed = match parsed {
            Ok(parsed) => parsed,
            Err(error) if error.is_limit => return Err(EvalError::Limit(error.message.as_str().into())),
            Err(error) => return broken(vec![RootError::TemplateSyntax { error: error.clone(), call }]),
        };
        if !matches!(variables.kind, Kind::Map(_) | Kind::Unknown(_)) {
            return Err(EvalError::new("a template's variables must be a map"));
        }
        let missing = template::missing_variables(parsed, variables);
        if !missing.is_empty() {
            return broken(
                missing.into_iter().map(|(name, span)| RootError::TemplateVariable { name, span, call }).collect(),
            );
        }
        let depth = self.template_depth.get();
        if depth >= limits::TEMPLATE_DEPTH {
            return Err(EvalError::limit("the depth of templates", limits::TEMPLATE_DEPTH));
        }
        self.template_depth.set(depth + 1);
        let rendered = scope.render_with(parsed, variables);
        self.template_depth.set(depth);
        rendered
    }
}

/// Ties the text of a template that is in no file to the expression that gave it.
fn placed_at(rendered: Value, origin: Span) -> Outcome {
    if !matches!(rendered.inside(), Some(Inside::Pieces(_))) {
        return Ok(rendered);
    }
    let mut text = TextBuilder::default();
    text.marks.add(&rendered);
    for Piece { mut value, .. } in rendered.pieces() {
        value.origin = if value.origin.is_none() { origin } else { value.origin };
        text.push_piece(Piece::new(value))?;
    }
    Ok(text.finish(origin))
}

/// The content of a file that is not read. Its cause names the known end of the path, if there is one.
fn unread(path: &Value, ty: Type, span: Span) -> Value {
    let pieces = path.pieces();
    let is_ours = !matches!(path.as_unknown().map(|unknown| &unknown.cause), Some(Cause::Variable(_)));
    match pieces.last().and_then(Piece::text).filter(|_| is_ours && !path.is_sensitive()) {
        Some(end) => Value::unknown_of(ty, Cause::File(path.as_str().unwrap_or(end).into()), span),
        None => Value::unknown_from([&path.clone().without_flow()], ty, span),
    }
}

impl FileCall<'_, '_, '_> {
    /// A missing file is an error that `try` catches. Anywhere else it may just not be made yet.
    fn failed(&self, error: &ReadError, ty: Type) -> Outcome {
        let is_rehearsed = self.evaluator.rehearsal.is_some();
        if self.scope.is_strict && !is_rehearsed && matches!(error, ReadError::Missing | ReadError::NotAFile) {
            return Err(EvalError::new(format!("cannot read the file: {error}")));
        }
        let name = self.written.as_str().filter(|_| !self.written.is_sensitive()).unwrap_or("(sensitive)");
        // Terragrunt's functions give absolute paths, which differ from one checkout to the next.
        let top = format!("{}/", self.evaluator.workspace.base().display());
        let name = name.strip_prefix(&top).unwrap_or(name);
        if !self.scope.is_strict && matches!(error, ReadError::Missing) {
            self.evaluator.note_missing(&self.path, self.span);
            self.mistake(name).into_iter().for_each(|error| self.scope.environment.note_error(error));
        }
        if !self.scope.is_untaken {
            self.evaluator.note_unchecked(
                UncheckedKind::Unreadable,
                self.span,
                format!("cannot read `{name}`: {error}"),
            );
        }
        Ok(unread(self.written, ty, self.span))
    }

    /// The error for a missing file, unless it may be there when Terraform runs.
    fn mistake(&self, name: &str) -> Option<TerraformError> {
        let (workspace, dir) = (self.evaluator.workspace, self.evaluator.dir);
        let absent = workspace.absent(&normalize(&self.path))?;
        let pieces = self.written.pieces();
        // The path starts at the root's folder, which in a reusable module is that of an unseen caller.
        let is_adrift =
            || dir.is_library && pieces.first().is_none_or(|first| first.value.flags.contains(Flags::LITERAL));
        let file_name = self.path.file_name()?.to_str()?;
        let is_source = file_name.rsplit_once('.').is_some_and(|(_, ending)| SOURCE_EXTENSIONS.contains(&ending))
            && !absent.lacks_folder
            && dir.modules.iter().any(|module| normalize(&self.path).starts_with(&module.dir))
            && !PRIVATE_WORDS.iter().any(|word| name.to_lowercase().contains(word));
        let is_meant =
            absent.is_slip || ((self.is_template || is_source) && !is_adrift() && !workspace.is_generated(&dir.module));
        let message = format!("there is no file `{}`{}", name.trim_start_matches("./"), absent.hint());
        is_meant.then(|| {
            TerraformError::new(TerraformErrorKind::MissingFile, self.span, message).caused_at(self.written.origin)
        })
    }

    fn text(&self) -> Outcome {
        let file = match self.evaluator.reader().read(&self.path) {
            Ok(file) => file,
            Err(error) => return self.failed(&error, Type::String),
        };
        self.evaluator.note_read(&file);
        if file.encoding != TextEncoding::Utf8 || file.is_binary() {
            return self.failed(&ReadError::Other("it is not UTF-8 text".into()), Type::String);
        }
        self.scope.budget.spend(file.text.len() / 16)?;
        Ok(Value::string(file.text.clone(), file.span()).with_flags(Flags::LITERAL | Flags::RAW_FILE))
    }

    fn digest(&self, function: &str) -> Outcome {
        let bytes = match self.evaluator.reader().read_bytes(&self.path) {
            Ok(bytes) => bytes,
            Err(error) => return self.failed(&error, Type::String),
        };
        self.scope.budget.spend(bytes.len() / 64)?;
        let digest = functions::digest(function, &bytes).map(|digest| Value::string(digest, self.span));
        Ok(digest.unwrap_or_else(|| unread(self.written, Type::String, self.span)))
    }

    fn base64(&self) -> Outcome {
        let encoded = self.digest("base64encode")?;
        let file = self.evaluator.reader().read(&self.path);
        if encoded.is_unknown() || file.is_ok_and(|file| file.encoding != TextEncoding::Utf8 || file.is_binary()) {
            return Ok(encoded);
        }
        Ok(encoded.with_inside(Inside::Encoded(Encoding::Base64, self.text()?.into())))
    }

    fn exists(&self) -> Outcome {
        match self.evaluator.reader().resolve(&self.path) {
            Ok(path) if self.evaluator.workspace.files.is_file(&path) => Ok(Value::bool(true, self.span)),
            Ok(_) => Err(EvalError::new("the path is not a regular file")),
            Err(ReadError::Missing) if self.evaluator.rehearsal.is_none() => Ok(Value::bool(false, self.span)),
            Err(ReadError::Missing) => Ok(unread(self.written, Type::Bool, self.span)),
            Err(error) => self.failed(&error, Type::Bool),
        }
    }

    fn render(&self, variables: &Value) -> Outcome {
        let file = match self.evaluator.reader().read(&self.path) {
            Ok(file) => file,
            Err(error) => return self.failed(&error, Type::String),
        };
        self.evaluator.note_read(&file);
        if file.is_binary() {
            return self.failed(&ReadError::Other("it is not UTF-8 text".into()), Type::String);
        }
        self.evaluator.render(self.scope, file.template(), variables, self.span)
    }

    fn matches(&self, pattern: &Value) -> Outcome {
        let ty = Type::set(Type::String);
        let pattern = pattern.convert(&Type::String)?;
        let Some(text) = pattern.as_str() else { return Ok(Value::unknown_from([&pattern], ty, self.span)) };
        // The folders before the first wildcard are part of the path, and may lead upward.
        let fixed =
            text[..text.find(['*', '?', '[', '{', '\\']).unwrap_or(text.len())].rfind('/').map_or(0, |slash| slash + 1);
        let (folder, glob) = text.split_at(fixed);
        let start = normalize(&self.path.join(folder.trim_start_matches('/')));
        let Ok(parsed) = GlobBuilder::new(glob).literal_separator(true).build() else {
            return Ok(Value::unknown_of(ty, Cause::because("terravet cannot read the pattern"), self.span));
        };
        let depth = if glob.contains("**") { usize::MAX } else { glob.matches('/').count() + 1 };
        let base = normalize(&self.path);
        let mut spent = Ok(());
        let listed = self.evaluator.reader().files_under(&start, depth, &mut || {
            spent = self.scope.budget.spend(64);
            spent.is_ok()
        });
        spent?;
        let listed = match listed {
            Ok(listed) => listed,
            Err(ReadError::Missing) => Vec::new(),
            Err(error) => return self.failed(&error, ty),
        };
        let matcher = LazyCell::new(|| self.evaluator.workspace.memo.get(Matchers::default).of(&parsed));
        let matching = listed.into_iter().filter(|below| matcher.is_match(below));
        let found = matching.map(|below| Value::string(relative(&start.join(below), &base), self.span));
        let found: Vec<Value> = found.collect();
        if found.is_empty() && self.evaluator.rehearsal.is_some() {
            return Ok(unread(self.written, Type::set(Type::String), self.span));
        }
        Ok(Value::set(Type::String, found, self.span))
    }
}
