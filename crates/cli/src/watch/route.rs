//! The folders and symbolic links through which a name leads to its file.

use std::path::{Component, Path, PathBuf};

/// Linux gives up after this many.
const MAX_LINKS: usize = 40;

/// Everything that the system looks up to open the absolute path `name`, from the root on.
/// If any of it is made, removed or replaced, the name may lead to another file.
pub fn route(name: &Path) -> Vec<PathBuf> {
    let (mut steps, mut links) = (Vec::new(), 0);
    let (mut folder, mut rest) = (PathBuf::new(), name.to_owned());
    loop {
        let mut components = rest.components();
        let Some(component) = components.next() else { return steps };
        let mut after = components.as_path().to_owned();
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = folder.pop(),
            _ => {
                let step = folder.join(component);
                match step.read_link() {
                    Ok(_) if links == MAX_LINKS => return steps,
                    Ok(target) => (after, links) = (target.join(after), links + 1),
                    Err(_) => folder = step.clone(),
                }
                steps.push(step);
            }
        }
        rest = after;
    }
}
