//! What can be told from paths without looking at the disk.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// The last part of `path`. What is not UTF-8 in it is replaced, so that its ending can still be read.
pub(crate) fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// The folder of `path` and the name in it; `None` if it ends in `..`, or is the top.
pub(super) fn split_name(path: &Path) -> Option<(&Path, &OsStr)> {
    let mut parts = path.components();
    let Component::Normal(name) = parts.next_back()? else { return None };
    Some((parts.as_path(), name))
}

/// [`Path::join`] in one allocation of the right size.
pub(super) fn joined(dir: &Path, name: &OsStr) -> PathBuf {
    let mut path = PathBuf::with_capacity(dir.as_os_str().len() + 1 + name.len());
    path.extend([dir, name.as_ref()]);
    path
}

/// [`Path::starts_with`], which is slow to say yes.
pub(super) fn is_under(path: &Path, folder: &Path) -> bool {
    is_spelled_under(path, folder) || path.starts_with(folder)
}

/// [`Path::starts_with`] for paths without `.` or repeated separators, and many times as fast.
pub(super) fn is_spelled_under(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (path.as_os_str().as_encoded_bytes(), folder.as_os_str().as_encoded_bytes());
    let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.first().is_none_or(is_separator) || folder.last().is_some_and(is_separator))
}

/// Removes `.` and `..` from a path without looking at the disk.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            Component::ParentDir if normal.has_root() => {}
            other => normal.push(other),
        }
    }
    normal
}

/// The way from the folder `base` to `path`, with `/` between its parts. Both are absolute.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    let below = path.to_str().zip(base.to_str()).and_then(|(path, base)| path.strip_prefix(base)?.strip_prefix('/'));
    if let Some(below) = below.filter(|it| cfg!(unix) && it.split('/').all(|part| !matches!(part, "" | "."))) {
        return below.to_owned();
    }
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> =
        up.chain(path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_only_what_goes_on_after_a_separator() {
        let is_under = |path: &str, folder: &str| is_spelled_under(Path::new(path), Path::new(folder));
        assert!(is_under("/a/b", "/a") && is_under("/a", "/a") && is_under("/a", "/"));
        assert!(!is_under("/ab", "/a") && !is_under("/a", "/a/b"));
    }

    #[test]
    fn paths_are_normalized_and_related_without_the_disk() {
        assert_eq!(normalize(Path::new("/a/./b/../../../c")), Path::new("/c"));
        assert_eq!(normalize(Path::new("../a/../../b")), Path::new("../../b"));
        assert_eq!(relative(Path::new("/a/m/x.tf"), Path::new("/a/live")), "../m/x.tf");
        assert_eq!(relative(Path::new("/a"), Path::new("/a")), ".");
        for (path, expected) in [("/a/m/x.tf", "m/x.tf"), ("/a//m/./x/", "m/x"), ("/ab/x", "../ab/x"), ("/a/", ".")] {
            assert_eq!(relative(Path::new(path), Path::new("/a")), expected);
        }
    }
}
