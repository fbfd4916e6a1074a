//! terravet checks Terraform and OpenTofu sources and JSON plans. See `docs/architecture.md` for the layers.

mod analysis;
mod atomic_write;
mod catalog;
mod cli;
mod config;
mod estate;
mod eval;
mod fetch;
mod finding;
mod fix;
mod functions;
#[cfg(fuzzing)]
pub mod fuzzing;
mod limits;
mod lines;
mod memo;
mod model;
mod pipeline;
mod plan;
mod plurals;
mod report;
mod rules;
mod scan;
mod schema;
mod secrets;
mod server;
mod shell;
mod span;
mod spelling;
mod suppress;
mod syntax;
mod unchecked;
mod userdata;
mod value;
mod versions;
mod workspace;

pub use cli::main;
