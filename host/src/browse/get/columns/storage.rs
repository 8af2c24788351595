//! Volumes, their claims and their classes.

use super::Cell::{Text, With};
use super::{AGE, Column, Columns, phase};
use crate::browse::get::view::{View, joined};

const STATUS: Column = ("STATUS", With(phase));
const CLASS: Column = ("STORAGECLASS", With(class));
const ATTRIBUTES: Column = (
    "VOLUMEATTRIBUTESCLASS",
    With(|it| it.or("/spec/volumeAttributesClassName", "<unset>")),
);
const MODE: &[Column] = &[(
    "VOLUMEMODE",
    With(|it| it.or("/spec/volumeMode", "<unset>")),
)];

pub(super) fn of(kind: &str) -> Option<Columns> {
    let (usual, wide): (&[Column], &[Column]) = match kind {
        "PersistentVolumeClaim" => (CLAIM, MODE),
        "PersistentVolume" => (VOLUME, MODE),
        "StorageClass" => (STORAGE_CLASS, &[]),
        _ => return None,
    };
    Some(Columns { usual, wide })
}

const CLAIM: &[Column] = &[
    STATUS,
    ("VOLUME", Text("/spec/volumeName")),
    (
        "CAPACITY",
        With(|it| it.text("/status/capacity/storage").into()),
    ),
    (
        "ACCESS MODES",
        With(|it| access_modes(it, "/status/accessModes")),
    ),
    CLASS,
    ATTRIBUTES,
    AGE,
];

const VOLUME: &[Column] = &[
    ("CAPACITY", Text("/spec/capacity/storage")),
    (
        "ACCESS MODES",
        With(|it| access_modes(it, "/spec/accessModes")),
    ),
    (
        "RECLAIM POLICY",
        Text("/spec/persistentVolumeReclaimPolicy"),
    ),
    STATUS,
    ("CLAIM", With(claim)),
    CLASS,
    ATTRIBUTES,
    ("REASON", Text("/status/reason")),
    AGE,
];

const STORAGE_CLASS: &[Column] = &[
    ("PROVISIONER", Text("/provisioner")),
    (
        "RECLAIMPOLICY",
        With(|it| it.or("/reclaimPolicy", "Delete")),
    ),
    (
        "VOLUMEBINDINGMODE",
        With(|it| it.or("/volumeBindingMode", "Immediate")),
    ),
    (
        "ALLOWVOLUMEEXPANSION",
        With(|it| it.or("/allowVolumeExpansion", "false")),
    ),
    AGE,
    // kubectl adds `(default)` to the name, which a script then cannot use.
    ("DEFAULT", With(is_default)),
];

/// The old annotation wins over the field.
fn class(object: &View<'_>) -> String {
    match object.text("/metadata/annotations/volume.beta.kubernetes.io~1storage-class") {
        "" => object.or("/spec/storageClassName", ""),
        annotated => annotated.into(),
    }
}

fn is_default(class: &View<'_>) -> String {
    class.or(
        "/metadata/annotations/storageclass.kubernetes.io~1is-default-class",
        "false",
    )
}

fn access_modes(object: &View<'_>, path: &str) -> String {
    let modes = object.each(path).map(|mode| match mode.text("") {
        "ReadWriteOnce" => "RWO",
        "ReadOnlyMany" => "ROX",
        "ReadWriteMany" => "RWX",
        "ReadWriteOncePod" => "RWOP",
        other => other,
    });
    joined(modes, "")
}

fn claim(volume: &View<'_>) -> String {
    match volume.text("/spec/claimRef/name") {
        "" => String::new(),
        name => format!("{}/{name}", volume.text("/spec/claimRef/namespace")),
    }
}
