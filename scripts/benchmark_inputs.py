"""The generated inputs of benchmark.py. Most functions give the text of each file by its path."""


def instance(name: str, body: str = "") -> str:
    return f'resource "aws_instance" "{name}" {{\n  instance_type = "t3.small"\n{body}}}\n'


def bucket(name: str) -> str:
    """Two resources that rules join."""
    versioning = f'resource "aws_s3_bucket_versioning" "{name}" {{\n  bucket = aws_s3_bucket.{name}.id\n}}\n'
    return f'resource "aws_s3_bucket" "{name}" {{\n  bucket = "{name}"\n}}\n{versioning}'


def roots(size: int) -> dict[str, str]:
    return {f"team{n // 100}/root{n // 5}/part{n % 5}.tf": instance(f"i{n}") + bucket(f"b{n}") for n in range(size)}


def resources(size: int) -> dict[str, str]:
    return {"main.tf": "".join(bucket(f"b{n}") for n in range(size // 2))}


def instances(size: int) -> dict[str, str]:
    return {"main.tf": instance("many", f'  count = {size}\n  tags = {{ Name = "web-${{count.index}}" }}\n')}


def keys(size: int) -> dict[str, str]:
    return {"main.tf": instance("one", "  tags = {\n" + "".join(f'    k{n} = "v"\n' for n in range(size)) + "  }\n")}


def user_data(size: int) -> dict[str, str]:
    boot = "#cloud-config\nruncmd:\n" + "".join(f"  - echo ${{name}} {n}\n" for n in range(size))
    return {
        "main.tf": instance("one", '  user_data = templatefile("boot.tftpl", { name = "web" })\n'),
        "boot.tftpl": boot,
    }


def findings(size: int) -> dict[str, str]:
    volume = 'resource "aws_ebs_volume" "v{}" {{\n  encrypted = false\n}}\n'
    return {"main.tf": "".join(volume.format(n) for n in range(size))}


TERRAGRUNT_ROOT = """
locals {
  account = read_terragrunt_config(find_in_parent_folders("account.hcl")).locals
  shared  = yamldecode(file("shared.yaml"))
}

remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket       = "state-${local.account.name}"
    key          = "${path_relative_to_include()}/terraform.tfstate"
    region       = local.shared.region
    encrypt      = true
    use_lockfile = true
  }
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    variable "tags" {
      type = map(string)
    }

    provider "aws" {
      region = "${local.shared.region}"
      default_tags {
        tags = var.tags
      }
    }
  EOT
}

inputs = {
  tags = merge(local.shared.tags, { account = local.account.name })
}
"""

TERRAGRUNT_UNIT = """
include "root" {{
  path = find_in_parent_folders("root.hcl")
}}

terraform {{
  source = "${{get_terragrunt_dir()}}/../../../modules//service{module}"
}}

inputs = {{
  name = "unit{number}"
}}
"""


def units(size: int) -> dict[str, str]:
    """Twenty units to an account. All include one file, and each deploys one of ten modules of 20 resources."""
    named = "".join(instance(f"i{n}", "  tags = { Name = var.name }\n") for n in range(10))
    module = 'variable "name" {\n  type = string\n}\n' + named + "".join(bucket(f"b{n}") for n in range(5))
    tags = "".join(f"  tag{n}: value\n" for n in range(20))
    files = {"live/root.hcl": TERRAGRUNT_ROOT, "live/shared.yaml": f"region: eu-west-3\ntags:\n{tags}"}
    for n in range(size):
        files[f"modules/service{n % 10}/main.tf"] = module
        files[f"live/account{n // 20}/account.hcl"] = f'locals {{\n  name = "account{n // 20}"\n}}\n'
        files[f"live/account{n // 20}/unit{n}/terragrunt.hcl"] = TERRAGRUNT_UNIT.format(module=n % 10, number=n)
    return files


def network(size: int) -> str:
    """Instances with two security groups each, of which there is one for every ten. A tenth are behind a balancer."""
    groups, subnets = size // 10, 20
    return f"""
resource "aws_vpc" "main" {{
  cidr_block = "10.0.0.0/8"
}}
resource "aws_internet_gateway" "main" {{
  vpc_id = aws_vpc.main.id
}}
resource "aws_route_table" "public" {{
  route {{
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }}
}}
resource "aws_subnet" "all" {{
  count                   = {subnets}
  vpc_id                  = aws_vpc.main.id
  cidr_block              = "10.${{count.index}}.0.0/16"
  map_public_ip_on_launch = count.index % 2 == 0
}}
resource "aws_route_table_association" "public" {{
  count          = {subnets // 2}
  subnet_id      = aws_subnet.all[2 * count.index].id
  route_table_id = aws_route_table.public.id
}}
resource "aws_security_group" "all" {{
  count = {groups}
  ingress {{
    protocol    = "tcp"
    from_port   = 10000 + count.index
    to_port     = 10000 + count.index
    cidr_blocks = ["0.0.0.0/0"]
  }}
  ingress {{
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = [count.index % 100 == 0 ? "0.0.0.0/0" : "10.0.0.0/8"]
  }}
}}
resource "aws_instance" "all" {{
  count     = {size}
  subnet_id = aws_subnet.all[count.index % {subnets}].id
  vpc_security_group_ids = [
    aws_security_group.all[count.index % {groups}].id,
    aws_security_group.all[floor(count.index / 10)].id,
  ]
}}
resource "aws_lb" "main" {{
  load_balancer_type = "network"
  subnets            = [aws_subnet.all[0].id]
}}
resource "aws_lb_listener" "main" {{
  load_balancer_arn = aws_lb.main.arn
  protocol          = "TCP"
  port              = 2222
  default_action {{
    type             = "forward"
    target_group_arn = aws_lb_target_group.main.arn
  }}
}}
resource "aws_lb_target_group" "main" {{
  protocol           = "TCP"
  port               = 22
  preserve_client_ip = false
}}
resource "aws_lb_target_group_attachment" "all" {{
  count            = {size // 10}
  target_group_arn = aws_lb_target_group.main.arn
  target_id        = aws_instance.all[10 * count.index + 1].id
}}
"""


def regular_expressions(size: int) -> dict[str, str]:
    """Each differs from the others, and unfolds to 900 Unicode classes."""
    local = '  r{0} = regexall("(\\\\pL{{1,30}}x{0}){{1,30}}", "text")\n'
    return {"main.tf": "locals {\n" + "".join(local.format(n) for n in range(size)) + "}\n"}


def filters(size: int) -> dict[str, str]:
    pattern = "(?i:[\\\\pL\\\\pN]{1,30}x)" * 200
    body = f'  count = {size}\n  filter {{\n    name  = "name"\n    value = "{pattern}${{count.index}}"\n  }}\n'
    return {"main.tf": f'data "cloudstack_zone" "many" {{\n{body}}}\n'}


def huge_roots(size: int) -> dict[str, str]:
    return {f"root{n}/main.tf": instances(100_000)["main.tf"] for n in range(size)}
