//! Input past a limit is named in `unchecked`, and the rest is still checked. User-data has its own tests.

use serde_json::Value;

use crate::project::Project;

/// An ordinary fault, in a module that is called last.
fn with_fault(main: &str) -> Project {
    Project::new(&[
        ("main.tf", main),
        ("zz.tf", "module \"zz\" {\n  source = \"./zz\"\n}\n"),
        ("zz/main.tf", "resource \"x_db\" \"a\" {\n  password = \"walnut-Gale-8051\"\n}\n"),
    ])
}

const CHECK: &str = "--format json --only secret-in-attribute";

fn reasons(report: &Value) -> Vec<&str> {
    report["unchecked"].as_array().unwrap().iter().map(|gap| gap["reason"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_reaches(project: &Project, limit: &str) -> Value {
    let report = project.run(CHECK).json();
    assert!(reasons(&report).iter().any(|reason| reason.contains(limit)), "{limit}: {:?}", reasons(&report));
    assert_eq!(report["findings"][0]["path"], "zz/main.tf", "{limit}");
    report
}

fn resource(body: &str) -> String {
    format!("resource \"x_thing\" \"a\" {{\n{body}\n}}\n")
}

/// Locals from `a0` to `a{length}`, where `@` in `step` is the one before.
fn chain(first: &str, step: &str, length: usize) -> String {
    let link = |n: usize| format!("a{} = {}\n", n + 1, step.replace('@', &format!("local.a{n}")));
    format!("locals {{\na0 = {first}\n{}}}\n", (0..length).map(link).collect::<String>())
}

fn call(name: &str, source: &str, count: usize) -> String {
    format!("module \"{name}\" {{\ncount = {count}\nsource = \"{source}\"\n}}\n")
}

#[test]
fn files_have_limits() {
    for (main, limit) in [
        ("#".repeat((16 << 20) + 1), "the file size limit of 16 MiB"),
        (resource(&format!("a = {}", "[".repeat(2000))), "the limit of 1024 levels"),
        (resource(&format!("a = 1{}", "+1".repeat(3000))), "the limit of 2048 operators"),
        (resource(&format!("a = b{}", ".c".repeat(1_000_000))), "the limit of 1000000 blocks and expressions"),
    ] {
        assert_reaches(&with_fault(&main), limit);
    }
    let project = with_fault("");
    project.write("terraform.tfvars.json", format!("{{\"a\": [{}1]}}", "1,".repeat(1_000_000)));
    assert_reaches(&project, "the limit of 1000000 blocks and expressions");
}

#[test]
fn large_regular_expressions_are_paid_for_once_each() {
    let many = |pattern: &str| with_fault(&resource(&format!("count = 200\na = regexall(\"{pattern}\", \"b\")")));
    assert_reaches(&many(r"(\\p{Ogham}{1,100}${count.index}){1,10}"), "evaluation steps");
    assert_eq!(reasons(&many(r"(\\p{Ogham}{1,100}){1,10}").run(CHECK).json()), [""; 0]);
}

#[test]
fn a_long_filter_is_listed_and_a_shorter_one_checked() {
    for (length, findings, listed) in
        [(512, 1, &[][..]), (513, 0, &["a filter's length is over the limit of 512 bytes"])]
    {
        let filter = format!("filter {{\nname = \"name\"\nvalue = \"{}\"\n}}", "a".repeat(length));
        let project = Project::new(&[("main.tf", &format!("data \"cloudstack_zone\" \"a\" {{\n{filter}\n}}\n"))]);
        let report = project.run("--format json --only cloudstack-filter-unanchored").json();
        assert_eq!((report["findings"].as_array().unwrap().len(), &reasons(&report)[..]), (findings, listed));
    }
}

#[test]
fn values_have_limits() {
    let backwards: String = (0..5000).map(|n| format!("a{n} = local.a{}\n", n + 1)).collect();
    for (main, limit) in [
        (format!("locals {{\n{backwards}a5000 = 1\n}}\n"), "the depth of evaluation is over the limit of 4000"),
        (chain("1", "[@]", 1200), "a value's nesting is over the limit of 1100"),
        (chain("[1]", "[@, @]", 40), "a collection's size"),
        (chain("format(\"%999999s\", 1)", "\"${@}${@}\"", 5), "a string's size"),
        (resource("a = format(\"%999999999999d\", 1)"), "a string's size"),
        (resource("a = setproduct(range(1000), range(1000), range(1000))"), "a collection's size"),
        (resource("a = range(1e9)"), "more than 1024 numbers"),
    ] {
        assert_reaches(&with_fault(&main), limit);
    }
}

#[test]
fn a_template_that_renders_itself_has_a_limit() {
    let project = with_fault(&resource("a = templatefile(\"t\", {})"));
    project.write("t", "${templatefile(\"t\", {})}".repeat(2));
    assert_reaches(&project, "the depth of templates is over the limit of 32");
}

/// Locals whose last, `a15`, weighs about a hundred thousand and costs nothing to build.
fn heavy() -> String {
    chain("[1]", "[@, @]", 15)
}

#[test]
fn instances_have_limits() {
    assert_reaches(&with_fault(&resource("count = 1e9")), "instances of one block is over the limit of 100000");
    let dynamic = "dynamic \"b\" {\nfor_each = range(1000)\ncontent {\n";
    let nested = format!("{}a = local.a15\nb = local.a6\n{}", dynamic.repeat(4), "}\n}\n".repeat(4));
    assert_reaches(&with_fault(&(heavy() + &resource(&nested))), "the number of values in one root");
}

#[test]
fn repetition_stops_when_a_root_is_full() {
    let project = with_fault(&(heavy() + &resource("count = 90000\na = local.a15\nb = local.a6")));
    let report = assert_reaches(&project, "the number of values in one root is over the limit of 3200000");
    assert!((30..1000).contains(&report["summary"]["resources"].as_u64().unwrap()), "{}", report["summary"]);
}

#[test]
fn module_calls_have_limits() {
    for (depth, calls, limit) in [
        (70, vec![("a", 1)], "the depth of module calls is over the limit of 64"),
        (40, vec![("a", 1), ("b", 1)], "module instances in one root is over the limit of 20000"),
        (10, vec![("a", 100)], "module instances in one root is over the limit of 20000"),
    ] {
        let project = with_fault(&call("a", "./m0", 1));
        for level in 0..depth {
            let next = format!("../m{}", level + 1);
            let text: String = calls.iter().map(|&(name, count)| call(name, &next, count)).collect();
            project.write(&format!("m{level}/main.tf"), text);
        }
        assert_reaches(&project, limit);
    }
}

#[test]
fn a_module_too_large_to_repeat_is_checked_once() {
    let project = with_fault(&call("a", "./zz", 10_000));
    project.write("zz/locals.tf", chain("1", "@", 500));
    let report = assert_reaches(&project, "the number of values in one root");
    assert_eq!(report["summary"]["resources"], 2);
}

#[test]
fn later_roots_get_less_once_two_have_run_away() {
    let project = with_fault("");
    for root in 0..12 {
        project.write(&format!("r{root:02}/main.tf"), chain("format(\"%999999s\", 1)", "\"${@}${@}\"", 5));
    }
    let report = assert_reaches(&project, "once other roots have reached a limit");
    let is_reduced: Vec<bool> = reasons(&report).iter().map(|reason| reason.contains("other roots")).collect();
    assert_eq!(is_reduced, (0..12).map(|root| root >= 2).collect::<Vec<_>>());
    for jobs in [1, 6] {
        assert_eq!(project.run(&format!("{CHECK} --jobs {jobs}")).json(), report);
    }
}

#[test]
fn a_large_plain_root_is_under_every_limit() {
    let queue = |n| format!("resource \"x_queue\" \"q{n}\" {{\nname = \"q{n}\"\ndelay = 5\ntags = {{ a = 1 }}\n}}\n");
    let report = with_fault(&(0..50_000).map(queue).collect::<String>()).run(CHECK).json();
    assert_eq!((reasons(&report), &report["summary"]["resources"]), (Vec::new(), &Value::from(50_001)));
}

#[cfg(target_os = "linux")]
#[test]
fn threads_fit_under_a_cap_on_the_address_space() {
    let project = with_fault("");
    let mut capped = std::process::Command::new("sh");
    capped.args(["-c", "ulimit -v 1048576 && exec \"$0\" --format json", env!("CARGO_BIN_EXE_terravet")]);
    // As on a machine with this many cores.
    let run = crate::project::Run::of(capped.env("RAYON_NUM_THREADS", "64").current_dir(project.path("")));
    assert_eq!((run.code, &run.json()["summary"]["resources"]), (1, &Value::from(1)));
}
