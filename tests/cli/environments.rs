//! Environments that are found without configuration, and the verdict for a folder that others use.

use serde_json::json;

use crate::project::Project;
use crate::stack::{PROBE, zone};

const OPEN: &str = "zone = \"open\"\n";
const SAFE: &str = "zone = \"^safe$\"\n";

impl Project {
    /// The environments in which the probe fires.
    pub fn environments(&self, arguments: &str) -> Vec<String> {
        let report = self.run(&format!("check --format json --only {PROBE} {arguments}")).json();
        let names = report["findings"].as_array().unwrap().iter().flat_map(|it| it["environments"].as_array().unwrap());
        let mut names: Vec<String> = names.map(|name| name.as_str().unwrap().to_owned()).collect();
        names.sort();
        names
    }
}

/// A root in `infra` that needs `size`, and whose default fails the probe.
fn with_root(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    let variables = "variable \"zone\" {\n  default = \"open\"\n}\nvariable \"size\" {}\n";
    project.write("infra/main.tf", zone("z", "var.zone") + variables);
    project
}

#[test]
fn environments_never_mix_and_examples_are_none() {
    let project = with_root(&[
        ("infra/dev.tfvars", SAFE),
        ("infra/prod.tfvars", "size = 3\n"),
        ("infra/example.tfvars", OPEN),
        ("infra/tests/a.tfvars", OPEN),
    ]);
    assert_eq!(project.environments(""), ["prod"]);
}

#[test]
fn shared_files_and_the_parts_of_a_folder_are_given_together() {
    let project = with_root(&[
        ("infra/common.tfvars", SAFE),
        ("infra/envs/dev/network.tfvars", OPEN),
        ("infra/envs/dev/sizes.tfvars", "size = 1\n"),
        ("infra/envs/prod.tfvars", "size = 3\n"),
        ("infra/envs/test/terraform.tfvars", OPEN),
        ("infra/envs/staging.tfvars", OPEN),
        ("infra/envs/staging.secrets.tfvars", "size = 2\n"),
    ]);
    assert_eq!(project.environments(""), ["envs/dev", "envs/staging", "envs/test"]);
}

#[test]
fn a_root_that_needs_no_file_is_also_checked_without_one() {
    let project = with_root(&[("infra/terraform.tfvars", "size = 1\n"), ("infra/prod.tfvars", SAFE)]);
    assert_eq!(project.environments(""), ["default"]);
}

#[test]
fn files_elsewhere_belong_to_the_root_that_they_are_named_for() {
    let project = with_root(&[
        ("config/dev/infra.tfvars", SAFE),
        ("config/prod/infra.tfvars", OPEN),
        ("config/prod/other.tfvars", OPEN),
    ]);
    assert_eq!(project.environments(""), ["config/prod/infra"]);
    assert_eq!(project.environments("infra"), ["config/prod/infra"]);
    assert_eq!(project.environments("config/prod"), ["config/prod/infra"]);
    assert_eq!(project.run("--format json").json()["unused_variable_files"], json!(["config/prod/other.tfvars"]));
    assert!(project.run("").stdout.contains("config/prod/other.tfvars"));
}

#[test]
fn scripts_tie_files_to_the_root_that_they_run_in() {
    let github = "on: push\njobs:\n  plan:\n    defaults:\n      run:\n        working-directory: infra\n    steps:\n      \
                  - run: terraform plan -var-file=../sites/${{ matrix.site }}.tfvars\n";
    let gitlab =
        "plan:\n  before_script:\n    - cd infra\n  script:\n    - tofu plan -var-file ../sites/$SITE.tfvars\n";
    let makefile =
        "SITE ?= lyon\nVARS = -var-file=../sites/$(SITE).tfvars\nplan:\n\tcd infra && terraform plan \\\n\t  $(VARS)\n";
    let atlantis = "version: 3\nprojects:\n  - {dir: infra, workspace: lyon, workflow: w}\n  \
                    - {dir: infra, workspace: paris, workflow: w}\nworkflows:\n  w:\n    plan:\n      steps:\n        \
                    - plan: {extra_args: [-var-file, ../sites/$WORKSPACE.tfvars]}\n";
    for script in [
        (".github/workflows/a.yml", github),
        (".gitlab-ci.yml", gitlab),
        ("Makefile", makefile),
        ("atlantis.yaml", atlantis),
    ] {
        let project = with_root(&[("sites/lyon.tfvars", SAFE), ("sites/paris.tfvars", OPEN), script]);
        project.write("twin/main.tf", project.read("infra/main.tf").replace("open", "^safe$"));
        assert_eq!(project.environments(""), ["sites/paris"], "{}", script.0);
        assert_eq!(project.found(PROBE, ""), ["infra/main.tf:4"], "{}", script.0);
    }
}

#[test]
fn a_workspace_goes_with_the_file_that_is_named_for_it() {
    let code =
        "variable \"zone\" {}\nlocals {\n  env = terraform.workspace\n  start = { dev = \"\", prod = \"^\" }\n}\n";
    let project = Project::new(&[
        ("main.tf", &(zone("z", "\"${local.start[local.env]}${var.zone}\"") + code)),
        ("dev.tfvars", "zone = \"^a$\"\n"),
        ("prod.tfvars", "zone = \"b\"\n"),
    ]);
    assert_eq!(project.environments(""), ["prod"]);
    assert!(project.environments("--workspace dev").is_empty());
}

#[test]
fn a_workspace_that_is_compared_with_is_told_from_the_others() {
    let project = Project::new(&[("main.tf", &zone("z", "terraform.workspace == \"prod\" ? \"^safe$\" : \"open\""))]);
    assert_eq!(project.environments(""), ["default"]);
    assert!(project.found(PROBE, "--workspace prod").is_empty());
}

#[test]
fn flags_and_configuration_win_over_discovery() {
    let project = with_root(&[("infra/dev.tfvars", SAFE), ("infra/prod.tfvars", OPEN)]);
    assert!(project.found(PROBE, "--var-file infra/dev.tfvars").is_empty());
    assert!(project.found(PROBE, "--var 'zone=^safe$'").is_empty());
    assert!(project.environments("--no-discover-environments").is_empty());
    project.write(".terravet.hcl", "discover_environments = false\n");
    assert!(project.environments("").is_empty());
    assert_eq!(project.found(PROBE, ""), ["infra/main.tf:4"]);
    project.write(".terravet.hcl", "root \"infra\" {\n  var_files = [\"dev.tfvars\"]\n}\n");
    assert!(project.found(PROBE, "").is_empty());
}

#[test]
fn a_folder_of_modules_is_checked_as_its_callers_use_it() {
    let call = "module \"m\" {\n  source = \"../infra\"\n  size = 1\n  zone = \"^safe$\"\n}\n";
    let project = with_root(&[("live/main.tf", &(zone("own", "\"open\"") + call))]);
    assert!(project.found(PROBE, "infra").is_empty());
    project.write("live/main.tf", zone("own", "\"open\"") + &call.replace("^safe$", "other"));
    assert_eq!(project.found(PROBE, "infra"), ["infra/main.tf:4"]);
}

#[test]
fn a_root_named_test_is_deployed_only_beside_other_environments() {
    let backend = "terraform {\n  backend \"s3\" {\n    bucket = \"b\"\n    key = \"k\"\n  }\n}\n";
    let project = Project::new(&[("envs/test/main.tf", backend), ("examples/a/main.tf", backend)]);
    assert!(project.found("backend-s3-no-lock", "").is_empty());
    assert!(project.found("backend-s3-no-lock", "examples/a").is_empty());
    project.write("envs/prod/main.tf", "");
    assert_eq!(project.found("backend-s3-no-lock", ""), ["envs/test/main.tf:2"]);
}

const FAILS_OUTSIDE_ITS_WORKSPACES: &str = r#"provider "aws" {}
locals {
  size = { development = 1, production = 2 }[trimprefix(terraform.workspace, "app-")]
}
resource "terraform_data" "a" {
  count = terraform.workspace == "app-production" ? 1 : 0
  input = local.size
}
"#;

#[test]
fn an_expression_that_fails_only_in_a_guessed_workspace_is_no_error() {
    let project = Project::new(&[("main.tf", FAILS_OUTSIDE_ITS_WORKSPACES)]);
    assert_eq!(project.found("hcl-expression-fails", ""), [""; 0]);
    assert_eq!(project.found("hcl-expression-fails", "--workspace default"), ["main.tf:3"]);
    project.write("main.tf", FAILS_OUTSIDE_ITS_WORKSPACES.replace("app-production", "app-prod"));
    assert_eq!(project.found("hcl-expression-fails", ""), ["main.tf:3"]);
}

fn by_workspace() -> Project {
    let main = zone("z", "{ prod = \"open\", dev = \"^safe$\" }[terraform.workspace]") + "variable \"size\" {}\n";
    Project::new(&[("main.tf", &main), ("envs/prod.tfvars", "size = 3\n"), ("envs/dev.tfvars", "size = 1\n")])
}

#[test]
fn init_loses_no_environment() {
    let project = by_workspace();
    assert_eq!(project.run("init").code, 0);
    project.write("envs/prod-eu.tfvars", "size = 2\n");
    assert_eq!(project.environments(""), ["envs/prod", "envs/prod-eu"]);

    let project = by_workspace();
    project.write("shared.tfvars", "");
    project.write(".checkov.yaml", "var-file: shared.tfvars\n");
    assert_eq!(project.run("init").code, 0);
    assert!(project.read(".terravet.hcl").contains("\n    workspace = \"prod\"\n"));
    assert_eq!(project.environments(""), ["envs/prod"]);
}

#[test]
fn a_workspace_picks_among_configured_environments() {
    let block = |name| format!("  environment \"{name}\" {{\n    var_files = [\"open.tfvars\"]\n  }}\n");
    let config = format!("root \"infra\" {{\n{}{}}}\n", block("dev"), block("prod"));
    let project = with_root(&[("infra/open.tfvars", OPEN), (".terravet.hcl", &config)]);
    assert_eq!(project.environments("--workspace dev"), ["dev"]);
    assert_eq!(project.environments("--workspace other"), ["dev", "prod"]);
}

#[test]
fn eval_has_the_values_of_the_environment_that_a_workspace_picks() {
    let project = by_workspace();
    assert_eq!(project.run("eval var.size --workspace prod").json(), json!(3));
    assert!(project.run("eval var.size --workspace prod --no-discover-environments").stdout.contains("$unknown"));
}

#[test]
fn shell_scripts_task_runners_and_other_pipelines_pass_files_too() {
    let command = "terraform -chdir=infra plan -var-file=../sites/paris.tfvars";
    let workflow = |job: &str| format!("on: push\njobs:\n  plan:\n{job}");
    let matrix = "    strategy: {matrix: {file: [../sites/paris.tfvars]}}\n    steps:\n      \
                  - run: terraform -chdir=infra plan -var-file=${{ matrix.file }}\n";
    let action = "    steps:\n      - uses: acme/plan@v1\n        with: {path: infra, var_file: sites/paris.tfvars}\n";
    for (name, text) in [
        ("scripts/plan.sh", "FILE=../sites/$1.tfvars\ncd infra\nterraform plan -var-file=\"$FILE\"\n".to_owned()),
        ("justfile", format!("plan site:\n    {}\n", command.replace("paris", "{{site}}"))),
        ("Jenkinsfile", format!("steps {{\n  sh '{command}'\n}}\n")),
        ("Taskfile.yml", "tasks:\n  plan: {dir: infra, cmds: [tofu plan -var-file=../sites/paris.tfvars]}\n".into()),
        (".circleci/config.yml", format!("jobs:\n  plan:\n    steps:\n      - run: {command}\n")),
        ("plan.mk", "plan:\n\tterraform -chdir=infra plan -var-file=$(abspath sites/$(SITE).tfvars)\n".into()),
        (".gitlab-ci.yml", "plan:\n  script: wrapper plan -var-file=../sites/paris.tfvars\n".into()),
        (".github/workflows/matrix.yml", workflow(matrix)),
        (".github/workflows/action.yml", workflow(action)),
    ] {
        let project = with_root(&[("sites/paris.tfvars", OPEN), (name, &text)]);
        assert_eq!(project.environments(""), ["sites/paris"], "{name}");
    }
    let project = with_root(&[("sites/paris.tfvars", OPEN), ("Makefile", &format!("help:\n\t@echo {command}\n"))]);
    assert!(project.environments("").is_empty());
}

#[test]
fn regions_are_not_mixed_and_a_broken_file_is_reported() {
    let project = with_root(&[
        ("infra/prod/eu-west-1.tfvars", OPEN),
        ("infra/prod/us-east-1.tfvars", "size = 1\n"),
        ("infra/dev.tfvars", "zone = [\n"),
    ]);
    assert_eq!(project.environments(""), ["prod/eu-west-1", "prod/us-east-1"]);
    assert_eq!(project.found("hcl-file-syntax-error", ""), ["infra/dev.tfvars:1"]);
}

#[test]
fn a_root_named_backend_has_environments() {
    let code = zone("z", "var.zone") + "variable \"zone\" {}\n";
    let project = Project::new(&[
        ("backend/main.tf", &code),
        ("backend/prod.tfvars", OPEN),
        ("backend/backend.tfvars", "bucket = \"state\"\nzone = \"open\"\n"),
    ]);
    assert_eq!(project.environments(""), ["prod"]);
}

#[test]
fn workspaces_are_found_through_functions_files_and_module_arguments() {
    let zones = "locals {\n  zones = { dev = \"open\", prod = \"^safe$\" }\n}\n";
    let module = zone("z", "local.zones[var.env]") + zones + "variable \"env\" {}\n";
    for code in [
        zone("z", "local.zones[lower(terraform.workspace)]") + zones,
        zone("z", "file(\"${path.module}/zones/${terraform.workspace}.txt\")"),
        "module \"m\" {\n  source = \"./m\"\n  env = terraform.workspace\n}\n".to_owned(),
    ] {
        let project = Project::new(&[("main.tf", &code), ("m/main.tf", &module)]);
        [("dev", "open"), ("prod", "^safe$"), ("notes", "open")]
            .iter()
            .for_each(|(name, text)| project.write(&format!("zones/{name}.txt"), text));
        assert_eq!(project.environments(""), ["dev"], "{code}");
    }
}

#[test]
fn a_key_that_is_only_tried_adds_no_workspace() {
    let code =
        "output \"a\" {\n  value = [{ prod = 1 }[terraform.workspace], try({ old = 1 }[terraform.workspace], 0)]\n}\n";
    let project = Project::new(&[("main.tf", code), ("terraform.tfvars", "")]);
    assert!(project.found("hcl-expression-fails", "").is_empty());
}

#[test]
fn a_file_goes_with_its_own_workspace_where_another_does() {
    let code = zone("z", "terraform.workspace == \"prod\" ? \"^safe$\" : var.zone") + "variable \"zone\" {}\n";
    let project = Project::new(&[("main.tf", &code), ("dev.tfvars", OPEN), ("prod.tfvars", OPEN)]);
    assert_eq!(project.environments(""), ["dev"]);
}

#[test]
fn naming_a_variable_file_gives_its_root_no_file_of_another() {
    let project = with_root(&[("envs/prod.tfvars", SAFE), ("envs/prod/infra.tfvars", OPEN)]);
    project.write("main.tf", project.read("infra/main.tf"));
    assert!(project.found(PROBE, "envs/prod.tfvars").is_empty());
}

#[test]
fn a_task_file_that_does_not_parse_is_listed() {
    let task = "tasks:\n  plan:\n    dir: infra\n    cmds:\n      - terraform plan -var-file=../sites/paris.tfvars\n";
    let project = with_root(&[("Taskfile.yml", task), ("sites/paris.tfvars", OPEN)]);
    let listed = || {
        let report = project.run(&format!("check --format json --only {PROBE}")).json();
        Vec::from_iter(report["unchecked"].as_array().unwrap().iter().map(|it| json!([it["path"], it["line"]])))
    };
    assert_eq!((project.environments(""), listed()), (vec!["sites/paris".to_owned()], vec![]));
    project.write("Taskfile.yml", task.replace("    dir", "\tdir"));
    assert_eq!(listed(), [json!(["Taskfile.yml", 3])]);
}
