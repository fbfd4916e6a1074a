//! The signature of every function, in order of name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::call::CallError;
use super::signature::{Function, Param, Ty};
use super::{
    conversion, csv, decode, encoding, format, hash, json, list, map, network, numeric, path, regex, set, string, time,
    yaml_encode,
};

const STRINGS: Ty = Ty::List(&Ty::String);
const ANY_LIST: Ty = Ty::List(&Ty::Any);
const ANY_SET: Ty = Ty::Set(&Ty::Any);
const MULTIMAP: Ty = Ty::Map(&STRINGS);

const STRING: Param = Param::of(Ty::String);
const NUMBER: Param = Param::of(Ty::Number);
const LIST: Param = Param::of(ANY_LIST);
const SET: Param = Param::of(ANY_SET);
const BOOLS: Param = Param::of(Ty::List(&Ty::Bool)).partly();
/// A string that may have holes.
const TEXT: Param = STRING.partly();
const VALUE: Param = Param::of(Ty::Any).partly();
const NULLABLE: Param = VALUE.or_null();
/// A collection whose elements keep their own marks.
const HOLDER: Param = VALUE.shallow();
/// A value that is handed back with whatever marks it has.
const PASSED: Param = NULLABLE.untainting();

const CLOCK: CallError = CallError::Unsure("the result depends on the clock");
const CHANCE: CallError = CallError::Unsure("the result is random");
const PRIVATE: CallError = CallError::Unsure("terravet does not decrypt");
const EPHEMERAL: CallError = CallError::Unsure("terravet does not track which values are ephemeral");

pub(super) fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
        LazyLock::new(|| FUNCTIONS.iter().map(|function| (function.name, function)).collect());
    BY_NAME.get(name).copied()
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name)
}

static FUNCTIONS: &[Function] = &[
    Function::new("abs", &[NUMBER], Ty::Number, numeric::abs),
    Function::new("abspath", &[STRING], Ty::String, path::abspath),
    Function::new("alltrue", &[BOOLS], Ty::Bool, list::alltrue),
    Function::new("anytrue", &[BOOLS], Ty::Bool, list::anytrue),
    Function::new("base64decode", &[TEXT], Ty::String, encoding::base64decode),
    Function::new("base64encode", &[TEXT], Ty::String, encoding::base64encode),
    Function::new("base64gunzip", &[TEXT], Ty::String, encoding::base64gunzip),
    Function::new("base64gzip", &[TEXT], Ty::String, encoding::base64gzip),
    Function::new("base64sha256", &[STRING], Ty::String, hash::hash).hiding(),
    Function::new("base64sha512", &[STRING], Ty::String, hash::hash).hiding(),
    Function::new("basename", &[STRING], Ty::String, path::basename),
    Function::new("bcrypt", &[STRING], Ty::String, |_| Err(CHANCE)).then(NUMBER).hiding(),
    Function::new("ceil", &[NUMBER], Ty::Number, numeric::ceil),
    Function::new("chomp", &[TEXT], Ty::String, string::chomp),
    Function::new("chunklist", &[LIST.partly().shallow(), NUMBER], ANY_LIST, list::chunklist).selecting(),
    Function::new("cidrcontains", &[STRING, STRING], Ty::Bool, network::cidrcontains),
    Function::new("cidrhost", &[STRING, NUMBER], Ty::String, network::cidrhost),
    Function::new("cidrnetmask", &[STRING], Ty::String, network::cidrnetmask),
    Function::new("cidrsubnet", &[STRING, NUMBER, NUMBER], Ty::String, network::cidrsubnet),
    Function::new("cidrsubnets", &[STRING], STRINGS, network::cidrsubnets).then(NUMBER),
    Function::new("coalesce", &[NULLABLE], Ty::Any, list::coalesce).then(NULLABLE).selecting(),
    Function::new("coalescelist", &[NULLABLE], Ty::Any, list::coalescelist).then(NULLABLE).selecting(),
    Function::new("compact", &[Param::of(STRINGS).partly()], STRINGS, list::compact).selecting(),
    Function::new("concat", &[HOLDER], Ty::Any, list::concat).then(HOLDER).selecting(),
    Function::new("contains", &[VALUE, VALUE], Ty::Bool, list::contains),
    Function::new("csvdecode", &[STRING], ANY_LIST, csv::csvdecode),
    Function::new("dirname", &[STRING], Ty::String, path::dirname),
    Function::new("distinct", &[LIST.partly()], ANY_LIST, set::distinct).selecting(),
    Function::new("element", &[HOLDER, NUMBER], Ty::Any, list::element).selecting().maybe_null(),
    Function::new("endswith", &[TEXT, STRING], Ty::Bool, string::endswith),
    Function::new("ephemeralasnull", &[NULLABLE], Ty::Any, |_| Err(EPHEMERAL)).selecting().maybe_null(),
    Function::new("flatten", &[HOLDER], Ty::Any, list::flatten).selecting(),
    Function::new("floor", &[NUMBER], Ty::Number, numeric::floor),
    Function::new("format", &[STRING], Ty::String, format::format).then(NULLABLE),
    Function::new("formatdate", &[STRING, STRING], Ty::String, time::formatdate),
    Function::new("formatlist", &[STRING], STRINGS, format::formatlist).then(NULLABLE).selecting(),
    Function::new("indent", &[NUMBER, TEXT], Ty::String, string::indent),
    Function::new("index", &[VALUE, VALUE], Ty::Number, list::index),
    Function::new("issensitive", &[PASSED], Ty::Bool, conversion::issensitive),
    Function::new("join", &[TEXT, Param::of(STRINGS).partly()], Ty::String, string::join)
        .then(Param::of(STRINGS).partly()),
    Function::new("jsondecode", &[TEXT], Ty::Any, decode::jsondecode).maybe_null(),
    Function::new("jsonencode", &[NULLABLE], Ty::String, json::jsonencode),
    Function::new("keys", &[HOLDER], Ty::Any, map::keys).hiding(),
    Function::new("length", &[HOLDER], Ty::Number, list::length),
    Function::new("log", &[NUMBER, NUMBER], Ty::Number, numeric::log),
    Function::new("lookup", &[HOLDER, STRING], Ty::Any, map::lookup).then(PASSED).selecting().maybe_null(),
    Function::new("lower", &[STRING], Ty::String, string::lower),
    Function::new("matchkeys", &[LIST.partly(), LIST, LIST], ANY_LIST, set::matchkeys).selecting(),
    Function::new("max", &[NUMBER], Ty::Number, numeric::max).then(NUMBER),
    Function::new("md5", &[STRING], Ty::String, hash::hash).hiding(),
    Function::new("merge", &[], Ty::Any, map::merge).then(HOLDER.or_null()).selecting(),
    Function::new("min", &[NUMBER], Ty::Number, numeric::min).then(NUMBER),
    Function::new("nonsensitive", &[PASSED], Ty::Any, conversion::nonsensitive).hiding(),
    Function::new("one", &[VALUE], Ty::Any, list::one).selecting().maybe_null(),
    Function::new("parseint", &[VALUE, NUMBER], Ty::Number, numeric::parseint),
    Function::new("pathexpand", &[STRING], Ty::String, path::pathexpand),
    Function::new("plantimestamp", &[], Ty::String, |_| Err(CLOCK)),
    Function::new("pow", &[NUMBER, NUMBER], Ty::Number, numeric::pow),
    Function::new("range", &[NUMBER], Ty::List(&Ty::Number), numeric::range).then(NUMBER).hiding(),
    Function::new("regex", &[STRING, STRING], Ty::Any, regex::regex),
    Function::new("regexall", &[STRING, STRING], ANY_LIST, regex::regexall),
    Function::new("replace", &[STRING, STRING, TEXT], Ty::String, regex::replace),
    Function::new("reverse", &[HOLDER], Ty::Any, list::reverse).selecting(),
    Function::new("rsadecrypt", &[STRING, STRING], Ty::String, |_| Err(PRIVATE)),
    Function::new("sensitive", &[PASSED], Ty::Any, conversion::sensitive).selecting(),
    Function::new("setintersection", &[SET], ANY_SET, set::setintersection).then(SET).selecting(),
    Function::new("setproduct", &[HOLDER, HOLDER], Ty::Any, set::setproduct).then(HOLDER).selecting(),
    Function::new("setsubtract", &[SET, SET], ANY_SET, set::setsubtract).selecting(),
    Function::new("setunion", &[SET.partly()], ANY_SET, set::setunion).then(SET.partly()).selecting(),
    Function::new("sha1", &[STRING], Ty::String, hash::hash).hiding(),
    Function::new("sha256", &[STRING], Ty::String, hash::hash).hiding(),
    Function::new("sha512", &[STRING], Ty::String, hash::hash).hiding(),
    Function::new("signum", &[NUMBER], Ty::Number, numeric::signum),
    Function::new("slice", &[HOLDER, NUMBER, NUMBER], Ty::Any, list::slice).selecting(),
    Function::new("sort", &[Param::of(STRINGS).partly()], STRINGS, list::sort).selecting(),
    Function::new("split", &[STRING, TEXT], STRINGS, string::split),
    Function::new("startswith", &[TEXT, STRING], Ty::Bool, string::startswith),
    Function::new("strcontains", &[STRING, STRING], Ty::Bool, string::strcontains),
    Function::new("strrev", &[STRING], Ty::String, string::strrev),
    Function::new("substr", &[STRING, NUMBER, NUMBER], Ty::String, string::substr),
    Function::new("sum", &[VALUE], Ty::Number, numeric::sum),
    Function::new("textdecodebase64", &[STRING, STRING], Ty::String, encoding::textdecodebase64),
    Function::new("textencodebase64", &[STRING, STRING], Ty::String, encoding::textencodebase64),
    Function::new("timeadd", &[STRING, STRING], Ty::String, time::timeadd),
    Function::new("timecmp", &[STRING, STRING], Ty::Number, time::timecmp),
    Function::new("timestamp", &[], Ty::String, |_| Err(CLOCK)),
    Function::new("title", &[STRING], Ty::String, string::title),
    Function::new("tobool", &[conversion(Ty::Bool)], Ty::Bool, conversion::converted),
    Function::new("tolist", &[conversion(ANY_LIST)], ANY_LIST, conversion::converted).selecting(),
    Function::new("tomap", &[conversion(Ty::Map(&Ty::Any))], Ty::Any, conversion::converted).selecting(),
    Function::new("tonumber", &[conversion(Ty::Number)], Ty::Number, conversion::converted),
    Function::new("toset", &[conversion(ANY_SET)], ANY_SET, conversion::converted).selecting(),
    Function::new("tostring", &[conversion(Ty::String)], Ty::String, conversion::converted).selecting(),
    Function::new("transpose", &[Param::of(MULTIMAP)], MULTIMAP, map::transpose),
    Function::new("trim", &[STRING, STRING], Ty::String, string::trim),
    Function::new("trimprefix", &[TEXT, STRING], Ty::String, string::trimprefix),
    Function::new("trimspace", &[TEXT], Ty::String, string::trimspace),
    Function::new("trimsuffix", &[TEXT, STRING], Ty::String, string::trimsuffix),
    Function::new("upper", &[STRING], Ty::String, string::upper),
    Function::new("urldecode", &[STRING], Ty::String, encoding::urldecode),
    Function::new("urlencode", &[STRING], Ty::String, encoding::urlencode),
    Function::new("uuid", &[], Ty::String, |_| Err(CHANCE)),
    Function::new("uuidv5", &[STRING, STRING], Ty::String, hash::uuidv5).hiding(),
    Function::new("values", &[HOLDER], Ty::Any, map::values).selecting(),
    Function::new("yamldecode", &[TEXT], Ty::Any, decode::yamldecode).maybe_null(),
    Function::new("yamlencode", &[NULLABLE], Ty::String, yaml_encode::yamlencode),
    Function::new("zipmap", &[Param::of(STRINGS), HOLDER], Ty::Any, map::zipmap).selecting(),
];

/// The parameter of a function that does nothing but convert its argument.
const fn conversion(ty: Ty) -> Param {
    Param::of(ty).or_null().partly().untainting()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_order_and_has_no_name_twice() {
        assert!(super::FUNCTIONS.is_sorted_by(|a, b| a.name < b.name));
    }
}
