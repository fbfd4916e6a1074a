use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::*;

fn knowing(texts: &[&str]) -> Mask {
    let mut secrets = Secrets::default();
    texts.iter().for_each(|text| secrets.add_text(*text));
    Mask::new(secrets)
}

/// `text` with `■` for each hidden part.
fn shown(mask: &Mask, text: &str) -> String {
    let mut shown = text.to_owned();
    let by_line = lines(text).map(|(start, line)| mask.hidden(text, Span::new(FileId(0), start, start + line.len())));
    for range in by_line.flatten().collect::<Vec<_>>().into_iter().rev() {
        shown.replace_range(range, "■");
    }
    shown
}

fn gzip(text: &str) -> String {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    STANDARD.encode(encoder.finish().unwrap())
}

#[test]
fn a_line_is_judged_on_its_own_looks() {
    for expected in [
        "password = \"■\" # old",
        "# db_password = \"■\"",
        "password = ■",
        "  password = \"■\n  engine   = \"postgres\"\n  port     = 5432",
        "  password = \"■\n}\n\nresource \"a\" \"b\" {",
        "  password = \"■\n  ■\n■\"\n  engine = \"postgres\"",
        "password = \"■",
        "password = coalesce(var.a[\"key\"], \"■\")",
        "  api_token: ■",
        "run --password ■ now",
        "url = \"https://ci:■@host\"",
        "{ name = \"DB_PASSWORD\", value = \"■\" }",
        "- name: DB_PASSWORD\n  value: ■\n- name: MODE\n  value: fast",
        "private_key = <<-EOT\n  ■\n  ■\nEOT\nname = \"web\"",
        "token: |\n  ■\nname: web",
        "passwords_of = 1\npassword = [\n  \"■\",\n]",
        "variable \"pin\" {\n  default = \"■\"\n  sensitive = true\n}\nvariable \"size\" {\n  default = \"m\"\n}",
        "chpasswd:\n  list: |\n    root:■\n  expire: false",
    ] {
        assert_eq!(shown(&knowing(&[]), &expected.replace('■', "Fern-é-7731")), expected);
    }
    assert_eq!(shown(&knowing(&[]), "password = \"Fern\"7731\""), "password = \"■");
}

#[test]
fn references_and_names_stay_readable() {
    let text = "password = var.db\npassword = random_password.db.result\npassword = \"${local.a}\"\nPASSWORD=$DB_PASS\n\
        private_key = file(\"id.pem\")\nid-token: write\nsecret:\n  secretName: orders\npassword = null";
    assert_eq!(shown(&knowing(&[]), text), text);
}

#[test]
fn a_secret_is_hidden_in_each_way_of_writing_one() {
    for expected in [
        "dsn = \"root:■@tcp(db:3306)/app\"",
        "dsn = \"jdbc:oracle:thin:scott/■@db:1521/app\"",
        "dsn = \"app:■@db:5432/app\"",
        "headers = { Authorization = \"Basic ■\" }",
        "args = [\"--password\", \"■\", \"--quiet\"]",
        "args = [\n  \"--api-key\",\n  \"■\",\n]",
        "args:\n  - --password\n  - ■\n  - --quiet",
        "Add-Computer -Password '■' -Force",
        "<password>■</password>",
        "<AdministratorPassword>\n  <Value>■</Value>\n</AdministratorPassword>",
        "machine host login ci password ■",
        "requirepass ■",
        "[\"mysql\", \"-u\", \"root\", \"-p■\"]",
        "<a:Password type=\"text\">■</a:Password>",
        "password = true ? \"■\" : null",
        "tokens = [\"■\"]",
        "master_key = \"■\"",
        "dbpass = \"■\"",
        "login = \"admin:■\"",
        "vault login ■",
        "# the password is ■",
        "docker login -u ci -p ■ registry",
        "redis-cli -h cache -a ■ ping",
        "htpasswd -bc /etc/users ci ■",
        "echo ■ | passwd --stdin root",
        "pasword = \"■\"",
        "adminPasswrod: ■",
        "db_pw = \"■\"",
        "client_secert = \"■\"",
        "password_prod = \"■\"",
        "hashed_passwd: ■",
        "plain_text_passwd: ■",
        "chpasswd: root:■",
        "chpasswd:\n  root: ■\n  expire: false",
        "password = \"${var.a}■\"",
    ] {
        assert_eq!(shown(&knowing(&[]), &expected.replace('■', "Fern-7731")), expected);
    }
}

#[test]
fn a_generated_token_is_hidden_in_a_url_and_a_jumble_anywhere() {
    let hex = "3f786850e387550fdab836ed";
    for expected in ["git::ssh://■@host/a", "https://host/c?sv=2020&sig=■", "https://host/hooks/■", "key = \"■\""]
    {
        assert_eq!(shown(&knowing(&[]), &expected.replace('■', hex)), expected);
    }
    assert_eq!(shown(&knowing(&[]), "a = \"postgres://u:a/b#c@db/x\""), "a = \"postgres://u:■@db/x\"");
    assert_eq!(shown(&knowing(&[]), "join host/api/Vq7rTk29xLm4/now"), "join host/api/■/now");
    assert_eq!(shown(&knowing(&[]), "join node-k7_Vq7rTk29xLm4-9z"), "join node-■");
}

#[test]
fn what_only_resembles_a_secret_stays_readable() {
    for text in [
        "password = rule.value.password",
        "password = lookup(var.all, \"admin\", null)",
        "password = var.stage == \"prod\" ? var.a : jsondecode(var.b)[\"admin\"]",
        "description = \"The password: must be long\"",
        "member = \"user:Ann.Lee2@shop.org\"",
        "image = \"shop/api:V2beta@sha256:3f786850e387550fdab836ed\"",
        "url = \"https://host:8443/users/ann@shop.org\"",
        "source = \"git::ssh://git@host/a.git?ref=3f786850e387550fdab836ed\"",
        "client_id = \"Vq7rTk29xLm4\"",
        "key = \"prod/terraform.tfstate\"",
        "sid = \"AllowS3AndEc2Access\"",
        "- ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIVq7rTk29xLm4 ci",
        "resource \"random_password\" \"db2_admin\" {",
        "args = [\"--password\", var.pin]",
        "{ secretKey = \"SMTP_PASSWORD\", remoteRef = { key = \"mail\" } }",
        "password = \"${aws_secretsmanager_secret.db.arn}:password::\"",
        "secret_string = jsonencode({ \"admin\" : random_password.db.result })",
        "a = [for k, v in var.db_password : k]",
        "curl -H \"x-api-key: $API_KEY\" host",
        "docker login --password-stdin registry",
        "chpasswd:\n  expire: false\n  users:\n    - name: root",
    ] {
        assert_eq!(shown(&knowing(&[]), text), text);
    }
}

#[test]
fn a_word_is_hidden_only_where_it_stands_for_the_secret() {
    let mask = knowing(&["wallaby"]);
    assert_eq!(
        shown(&mask, "login ci wallaby wallaby_db a.wallaby wallaby-2"),
        "login ci ■ wallaby_db a.wallaby wallaby-2"
    );
    assert_eq!(mask.text("a wallaby in `x_db.wallaby[\"wallaby\"]`"), "a wallaby in `x_db.wallaby[\"(sensitive)\"]`");
}

#[test]
fn a_known_value_is_hidden_in_another_case_and_in_part() {
    let mask = knowing(&["3f786850e387550fdab8", "Fern-7731"]);
    assert_eq!(shown(&mask, "a FERN-7731 b 6850e387550 c 3f786"), "a ■ b ■ c 3f786");
}

#[test]
fn the_body_of_a_private_key_is_hidden_to_its_last_line() {
    let label = format!("{} KEY", "PRIVATE");
    let text = format!("# -----BEGIN {label}-----\n# MIIEvQ\n# Ab==\n# -----END {label}-----\nname = 1");
    assert_eq!(
        shown(&knowing(&[]), &text),
        format!("# -----BEGIN {label}-----\n■\n■\n# -----END {label}-----\nname = 1")
    );
}

#[test]
fn a_known_value_is_hidden_in_every_encoding() {
    let secret = "Fern\"7731&k";
    let once = STANDARD.encode(format!("a={secret}"));
    for form in [secret.into(), "Fern\\\"7731&k".into(), "Fern%227731%26k".into(), gzip(secret), gzip(&once), once] {
        assert_eq!(shown(&knowing(&[secret]), &format!("x = [{form}]")), "x = [■]");
        assert_eq!(knowing(&[secret]).text(&format!("`{form}` is wrong")), "(sensitive) is wrong");
    }
    let harmless = format!("x = {}", gzip("hostname: web"));
    assert_eq!(shown(&knowing(&[secret]), &harmless), harmless);
}

#[test]
fn a_wrapped_blob_is_judged_whole() {
    let blob = STANDARD.encode(format!("{}\nDB_PASSWORD=Fern-7731\n", "echo hello; ".repeat(3)));
    assert_eq!(
        shown(&knowing(&[]), &format!("a: |\n  {}\n  {}\nb: 1", &blob[..60], &blob[60..])),
        "a: |\n  ■\n■\nb: 1"
    );
}

#[test]
fn a_quoted_part_of_a_secret_is_hidden_but_common_text_is_not() {
    let mask = knowing(&["10.9.8.7/33", "true", "a", "default", "my-password-X1", "ubuntu"]);
    assert_eq!(mask.text("`10.9.8.7` is no network"), "(sensitive) is no network");
    let text = "`password` is `true` in a `default` kubuntu image";
    assert_eq!(mask.text(text), text);
}

#[test]
fn no_text_makes_the_mask_panic() {
    let parts = [
        "password",
        "token",
        "value",
        "name",
        "default",
        "variable ",
        "=",
        ": ",
        " ",
        "\"",
        "'",
        "\\",
        "\n",
        "\r\n",
        "é",
        "`",
        "<<",
        "|",
        "(",
        "[",
        "{",
        "}",
        "${",
        "://",
        ":",
        "@",
        ";",
        "!",
        "--",
        "- ",
        "-----BEGIN PRIVATE KEY",
        "-----END",
        "H4sIAAAA",
        "chpasswd:",
        "curl -u ",
        "mysql -p",
        "Fern-7731",
        "<",
        ">",
        "</",
        ",",
        "/",
        "-",
        "?sig=",
        "Vq7rTk29xLm4",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..3000 {
        let text: String = (0..random.usize(..14)).map(|_| parts[random.usize(..parts.len())]).collect();
        let mask = knowing(&["Fern-7731"]);
        assert!(!shown(&mask, &text).contains("Fern-7731") && !mask.text(&text).contains("Fern-7731"), "{text:?}");
    }
}

#[test]
fn a_generated_line_of_a_sensitive_template_is_hidden_by_itself() {
    let own =
        Value::string("[client]\nq7Lw2Zr9Kd4Xb8Tn\n", Span::NONE).with_flags(Flags::LITERAL | Flags::TEMPLATE_TEXT);
    let mut text = crate::value::TextBuilder::default();
    [own, Value::unknown_from([], crate::value::Type::String, Span::NONE)].iter().for_each(|it| text.push(it).unwrap());
    let mut secrets = Secrets::default();
    secrets.add_marked(&text.finish(Span::NONE).sensitive());
    assert_eq!(Mask::new(secrets).text("q7Lw2Zr9Kd4Xb8Tn in [client]"), format!("{HIDDEN} in [client]"));
}
