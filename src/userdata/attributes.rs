//! The resource attributes that carry user-data, with the encoding and the size that each accepts.
//!
//! Encodings come from the providers' schemas and from cloud-init's data sources; limits from the
//! providers' validators and the clouds' API descriptions. `docs/cloud-init.md` lists them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::model::Resource;
use crate::workspace::Mode;

/// Who reads the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// cloud-init, as user data or vendor data.
    UserData,
    NetworkConfig,
    /// A start-up agent that runs it as a script, with or without `#!`.
    Script,
    /// Something else: a Windows agent, a hook, cloud-init's meta-data reader.
    Opaque,
}

/// The encoding that an attribute expects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Takes {
    Plain,
    /// Base64 exactly once, with or without gzip inside.
    Base64,
    /// Base64 exactly once, around text that is not compressed.
    Base64Text,
    /// Plain text, or base64 once.
    Either,
    /// It is not known, so that no encoding is wrong.
    Any,
}

/// The form in which a platform counts bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    AsWritten,
    /// After base64 is undone, but still compressed.
    Decoded,
    /// As base64, which the provider applies to plain text.
    Encoded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    None,
    Bytes(usize, Measure),
    /// It depends on the provider's version and settings.
    CloudStack,
}

/// What else in the resource decides how an attribute is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    None,
    /// The key of this name beside it says `base64` if it is encoded.
    GoogleEncoding(&'static str),
    /// The key of this name beside it names the encoding.
    VmwareEncoding(&'static str),
    /// It is user-data only if `key` is `cloud-init`.
    ScalewayKey,
    /// The key of this name beside it wins over it.
    ShadowedBy(&'static str),
    /// A Proxmox snippet, whose role is set by the machines that use it.
    Snippet,
    /// The path of a local file that becomes such a snippet.
    SnippetFile,
    /// One part of a MIME document, typed by the `content_type` beside it.
    Part,
}

pub(super) struct Attribute {
    types: &'static [&'static str],
    /// Block names and keys, without indexes.
    pub path: &'static [&'static str],
    pub role: Role,
    pub takes: Takes,
    pub limit: Limit,
    pub setting: Setting,
}

const fn row(types: &'static [&'static str], path: &'static [&'static str], takes: Takes, limit: Limit) -> Attribute {
    Attribute { types, path, role: Role::UserData, takes, limit, setting: Setting::None }
}

const fn plain(types: &'static [&'static str], path: &'static [&'static str]) -> Attribute {
    row(types, path, Takes::Plain, Limit::None)
}

const fn written(bytes: usize) -> Limit {
    Limit::Bytes(bytes, Measure::AsWritten)
}

impl Attribute {
    const fn role(self, role: Role) -> Attribute {
        Attribute { role, ..self }
    }

    const fn with(self, setting: Setting) -> Attribute {
        Attribute { setting, ..self }
    }

    pub fn of(resource: &Resource) -> impl Iterator<Item = &'static Attribute> {
        ATTRIBUTES.iter().filter(|attribute| attribute.types.iter().any(|kind| resource.is(kind)))
    }
}

const EC2: &[&str] = &["aws_instance", "aws_spot_instance_request", "aws_launch_configuration"];
const EC2_DECODED: Limit = Limit::Bytes(16_384, Measure::Decoded);
const AZURE_LINUX: &[&str] = &["azurerm_linux_virtual_machine", "azurerm_linux_virtual_machine_scale_set"];
const AZURE_WINDOWS: &[&str] = &["azurerm_windows_virtual_machine", "azurerm_windows_virtual_machine_scale_set"];
const AZURE_ORCHESTRATED: &[&str] = &["azurerm_orchestrated_virtual_machine_scale_set"];
const AZURE_CLASSIC: &[&str] = &["azurerm_virtual_machine", "azurerm_virtual_machine_scale_set"];
const AZURE_LIMIT: Limit = Limit::Bytes(87_380, Measure::Encoded);
const GOOGLE: &[&str] = &[
    "google_compute_instance",
    "google_compute_instance_template",
    "google_compute_region_instance_template",
    "google_compute_instance_from_template",
];
const GOOGLE_LIMIT: Limit = written(262_144);
const SCALEWAY: &[&str] = &["scaleway_instance_server"];
const SCALEWAY_LIMIT: Limit = written(127_998);
const INCUS: &[&str] = &["incus_instance", "incus_profile", "lxd_instance", "lxd_profile"];
const PROXMOX_FILE: &[&str] = &["proxmox_virtual_environment_file"];
const PROXMOX_DISK: &[&str] = &["proxmox_cloud_init_disk"];
const SEED_DISKS: &[&str] = &["proxmox_cloud_init_disk", "libvirt_cloudinit_disk"];
const VSPHERE: &[&str] = &["vsphere_virtual_machine"];
const MULTIPART: &[&str] =
    &["cloudinit_config", "data.cloudinit_config", "template_cloudinit_config", "data.template_cloudinit_config"];

const ATTRIBUTES: &[Attribute] = &[
    row(EC2, &["user_data"], Takes::Either, written(16_384)),
    row(EC2, &["user_data_base64"], Takes::Base64, EC2_DECODED),
    row(&["aws_launch_template"], &["user_data"], Takes::Base64, EC2_DECODED),
    row(&["aws_spot_fleet_request"], &["launch_specification", "user_data"], Takes::Either, Limit::None),
    row(&["aws_imagebuilder_image_recipe"], &["user_data_base64"], Takes::Base64, Limit::None),
    row(&["aws_lightsail_instance"], &["user_data"], Takes::Any, Limit::None).role(Role::Script),
    row(AZURE_LINUX, &["custom_data"], Takes::Base64, AZURE_LIMIT),
    row(AZURE_LINUX, &["user_data"], Takes::Base64, AZURE_LIMIT),
    row(AZURE_WINDOWS, &["custom_data"], Takes::Base64, AZURE_LIMIT).role(Role::Opaque),
    row(AZURE_WINDOWS, &["user_data"], Takes::Base64, AZURE_LIMIT).role(Role::Opaque),
    row(AZURE_ORCHESTRATED, &["os_profile", "custom_data"], Takes::Base64, AZURE_LIMIT),
    row(AZURE_ORCHESTRATED, &["user_data_base64"], Takes::Base64, AZURE_LIMIT),
    row(AZURE_CLASSIC, &["os_profile", "custom_data"], Takes::Either, AZURE_LIMIT),
    row(GOOGLE, &["metadata", "user-data"], Takes::Plain, GOOGLE_LIMIT)
        .with(Setting::GoogleEncoding("user-data-encoding")),
    row(GOOGLE, &["metadata", "startup-script"], Takes::Any, GOOGLE_LIMIT).role(Role::Script),
    row(GOOGLE, &["metadata_startup_script"], Takes::Any, GOOGLE_LIMIT).role(Role::Script),
    row(&["openstack_compute_instance_v2"], &["user_data"], Takes::Either, Limit::Bytes(65_535, Measure::Encoded)),
    row(&["cloudstack_instance"], &["user_data"], Takes::Either, Limit::CloudStack),
    row(&["cloudstack_user_data"], &["userdata"], Takes::Base64, Limit::CloudStack),
    row(&["cloudstack_autoscale_vm_profile"], &["user_data"], Takes::Base64, Limit::CloudStack),
    row(&["hcloud_server"], &["user_data"], Takes::Either, written(32_768)),
    row(&["digitalocean_droplet"], &["user_data"], Takes::Plain, written(65_536)),
    row(&["digitalocean_droplet_autoscale"], &["droplet_template", "user_data"], Takes::Plain, written(65_536)),
    row(SCALEWAY, &["cloud_init"], Takes::Plain, SCALEWAY_LIMIT),
    row(SCALEWAY, &["user_data", "cloud-init"], Takes::Plain, SCALEWAY_LIMIT),
    row(&["scaleway_instance_user_data"], &["value"], Takes::Plain, SCALEWAY_LIMIT).with(Setting::ScalewayKey),
    row(&["oci_core_instance"], &["metadata", "user_data"], Takes::Base64, written(32_000)),
    plain(INCUS, &["config", "cloud-init.user-data"]),
    plain(INCUS, &["config", "cloud-init.vendor-data"]),
    plain(INCUS, &["config", "cloud-init.network-config"]).role(Role::NetworkConfig),
    plain(INCUS, &["config", "user.user-data"]).with(Setting::ShadowedBy("cloud-init.user-data")),
    plain(INCUS, &["config", "user.vendor-data"]).with(Setting::ShadowedBy("cloud-init.vendor-data")),
    plain(INCUS, &["config", "user.network-config"])
        .role(Role::NetworkConfig)
        .with(Setting::ShadowedBy("cloud-init.network-config")),
    plain(PROXMOX_FILE, &["source_raw", "data"]).with(Setting::Snippet),
    plain(PROXMOX_FILE, &["source_file", "path"]).with(Setting::SnippetFile),
    plain(PROXMOX_DISK, &["vendor_data"]),
    plain(SEED_DISKS, &["user_data"]),
    plain(SEED_DISKS, &["network_config"]).role(Role::NetworkConfig),
    row(SEED_DISKS, &["meta_data"], Takes::Any, Limit::None).role(Role::Opaque),
    plain(VSPHERE, &["extra_config", "guestinfo.userdata"])
        .with(Setting::VmwareEncoding("guestinfo.userdata.encoding")),
    plain(VSPHERE, &["extra_config", "guestinfo.vendordata"])
        .with(Setting::VmwareEncoding("guestinfo.vendordata.encoding")),
    row(VSPHERE, &["vapp", "properties", "user-data"], Takes::Either, Limit::None),
    row(&["ovh_cloud_project_instance"], &["user_data"], Takes::Any, Limit::None),
    plain(MULTIPART, &["part", "content"]).with(Setting::Part),
];

/// Every type that has such an attribute, once.
pub(crate) const RESOURCE_TYPES: &[&str] = {
    const LISTED: ([&str; 64], usize) = distinct_types();
    LISTED.0.split_at(LISTED.1).0
};

const fn distinct_types() -> ([&'static str; 64], usize) {
    let (mut found, mut count, mut row) = ([""; 64], 0, 0);
    while row < ATTRIBUTES.len() {
        let mut rest = ATTRIBUTES[row].types;
        while let [kind, later @ ..] = rest {
            let mut index = 0;
            while index < count && !found[index].eq_ignore_ascii_case(kind) {
                index += 1;
            }
            if index == count {
                found[count] = kind;
                count += 1;
            }
            rest = later;
        }
        row += 1;
    }
    (found, count)
}

/// Whether the table has an attribute of this resource's type.
pub(crate) fn takes_user_data(resource: &Resource) -> bool {
    static TYPES: LazyLock<FxHashSet<(Mode, &str)>> =
        LazyLock::new(|| RESOURCE_TYPES.iter().copied().map(Mode::split).collect());
    TYPES.contains(&(resource.mode, resource.kind.as_str()))
}

/// Whether the attribute at `path`, which leaves out block indexes, carries user-data.
pub(crate) fn is_user_data(resource: &Resource, path: &[&str]) -> bool {
    ATTRIBUTES.iter().any(|attribute| attribute.path == path && attribute.types.iter().any(|kind| resource.is(kind)))
}
