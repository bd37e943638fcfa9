//! A skill's declared Git source. The text comes from strangers, so only a plain https address passes.

use crate::model::Entry;

/// A `homepage` is left out: it is usually that of the tool which the skill drives.
const SOURCE_FIELDS: [&str; 5] = ["source", "sourceurl", "upstream", "repository", "githubrepo"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub url: String,
    pub branch: Option<String>,
    /// The skill's folder in the repository, if that is known.
    pub folder: Option<String>,
}

impl Remote {
    pub fn declared_by(skill: &Entry) -> Option<Self> {
        SOURCE_FIELDS.into_iter().find_map(|key| Self::parse(skill.frontmatter().loose_text(key)?.0))
    }

    /// Whether it declares an address, of any kind, as its source.
    pub fn is_attempted_by(skill: &Entry) -> bool {
        let mut values = SOURCE_FIELDS.into_iter().filter_map(|key| skill.frontmatter().loose_text(key));
        values.any(|(value, _)| value.contains("://") || value.contains("::") || value.starts_with("git@"))
    }

    /// A repository's address, or that of a folder or file in it as a browser shows it.
    pub fn parse(address: &str) -> Option<Self> {
        let (authority, path) =
            address.trim().strip_prefix("https://")?.trim_end_matches('/').split_once('/')?;
        let (host, port) = authority.split_once(':').unwrap_or((authority, "443"));
        let (repository, inside) = ["/-/tree/", "/-/blob/", "/tree/", "/blob/"]
            .into_iter()
            .find_map(|mark| path.split_once(mark))
            .map_or((path, None), |(repository, inside)| (repository, Some(inside)));
        if !is_plain(host) || port.parse::<u16>().is_err() || !is_plain(repository) {
            return None;
        }
        let (branch, folder) = inside.map(|inside| inside.split_once('/').unwrap_or((inside, ""))).unzip();
        let remote = Self { url: format!("https://{authority}/{repository}"), branch: None, folder: None };
        Some(remote.at(branch)?.holding(folder))
    }

    /// From `owner/repository`, or `owner/repository/folder`.
    pub fn on_github(identifier: &str) -> Option<Self> {
        let mut parts = identifier.splitn(3, '/');
        let remote = Self::parse(&format!("https://github.com/{}/{}", parts.next()?, parts.next()?))?;
        Some(remote.holding(parts.next()))
    }

    /// `None` if the branch or tag is not a plain name.
    pub fn at(self, branch: Option<&str>) -> Option<Self> {
        match branch {
            None | Some("" | "HEAD") => Some(self),
            Some(branch) => is_plain(branch).then(|| Self { branch: Some(branch.to_owned()), ..self }),
        }
    }

    pub fn holding(self, path: Option<&str>) -> Self {
        let folder = path.map(|path| path.trim_end_matches("SKILL.md").trim_end_matches('/'));
        Self { folder: folder.filter(|folder| is_plain(folder)).map(str::to_owned).or(self.folder), ..self }
    }

    /// An address as it may be shown: without a password or a query, either of which may be a token.
    pub fn without_credentials(address: &str) -> String {
        let address = address.split('?').next().unwrap_or_default();
        let Some((scheme, rest)) = address.split_once("://") else { return address.to_owned() };
        let authority = rest.split('/').next().unwrap_or_default();
        format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
    }
}

/// Whether each part of a path is a name that can be neither an option nor a way up.
fn is_plain(path: &str) -> bool {
    let is_name =
        |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-~+".contains(&byte));
    path.split('/').all(|part| !["", ".", ".."].contains(&part) && !part.starts_with('-') && is_name(part))
}

#[cfg(test)]
mod tests {
    use super::Remote;

    #[test]
    fn reads_a_folder_address() {
        let remote = Remote::parse("https://git.example/farm/tools/blob/v2/skills/sow/SKILL.md").unwrap();
        assert_eq!(remote.url, "https://git.example/farm/tools");
        assert_eq!((remote.branch.as_deref(), remote.folder.as_deref()), (Some("v2"), Some("skills/sow")));
    }

    #[test]
    fn refuses_all_but_plain_https() {
        let addresses = [
            "http://git.example/farm/tools",
            "ssh://git.example/farm/tools",
            "file:///farm/tools",
            "ext::tools",
            "--quiet",
            "https://-v/tools",
            "https://me:word@git.example/tools",
            "https://git.example/farm tools",
            "https://git.example/../tools",
            "https://git.example/farm/tools/tree/--quiet/sow",
        ];
        for address in addresses {
            assert_eq!(Remote::parse(address), None, "{address}");
        }
    }

    #[test]
    fn keeps_a_folder_inside_the_repository() {
        assert_eq!(Remote::on_github("farm/tools/../../sow").unwrap().folder, None);
    }

    #[test]
    fn shows_no_credentials() {
        assert_eq!(
            Remote::without_credentials("https://me:word@git.example/a?key=b"),
            "https://git.example/a"
        );
    }
}
