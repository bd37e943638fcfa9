//! The few writes that the user can ask for.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{Builder, TempPath};

/// Makes the folders above a file. Those that are new are for this user alone.
pub fn create_folder_for(file: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    file.parent().map_or(Ok(()), |folder| builder.recursive(true).create(folder))
}

/// Replaces the file in one step, so that an interrupted run leaves the old one whole. As with a shell's `>`,
/// a link is followed, a file keeps its permissions, and a device or a pipe is only written to.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut content = Vec::new();
    write(&mut content)?;
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, content);
    }
    let path = if old.is_some() { dunce::canonicalize(path)? } else { std::path::absolute(path)? };
    let fill = |mut file: &File| {
        old.iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
        file.write_all(&content)?;
        file.sync_all()
    };
    Ok(draft(path.parent().unwrap_or(&path), fill)?.persist(&path)?)
}

/// A filled file in the folder, under a passing name.
fn draft(folder: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<TempPath> {
    // Where the disk allows it, the file has no name until it is whole, so a killed run leaves nothing behind.
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

        let open_files = Path::new("/proc/self/fd");
        if open_files.is_dir()
            && let Ok(file) =
                open(folder, OFlags::TMPFILE | OFlags::WRONLY, Mode::from(0o666)).map(File::from)
        {
            fill(&file)?;
            let unnamed = open_files.join(file.as_raw_fd().to_string());
            let link = |name: &Path| Ok(linkat(CWD, &unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
            return Ok(Builder::new().make_in(folder, link)?.into_temp_path());
        }
    }
    let named = Builder::new().make_in(folder, |name| File::create_new(name))?;
    fill(named.as_file())?;
    Ok(named.into_temp_path())
}
