//! A skill's declared Git source. The text comes from strangers, so only a plain https address passes.

use crate::model::Entry;

/// A `homepage` is left out: it is usually that of the tool which the skill drives.
const SOURCE_FIELDS: [&str; 5] = ["source", "sourceurl", "upstream", "repository", "githubrepo"];

/// A branch's name is taken to have no more parts than this.
const MOST_BRANCH_PARTS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub url: String,
    /// A branch, tag or commit.
    revision: Option<String>,
    /// The folder in the repository that is or holds the skill, if that is known.
    folder: Option<String>,
    /// A browser's address does not show where a branch such as `release/2` ends and the folder starts.
    may_revision_go_on: bool,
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
        let url = format!("https://{authority}/{repository}");
        let remote = Self { url, revision: None, folder: None, may_revision_go_on: false }.at(branch)?;
        Some(Self { may_revision_go_on: true, ..remote.holding(folder) })
    }

    /// Each revision that may be meant, the shortest first, with the folder that then remains.
    pub fn readings(&self) -> Vec<(Option<String>, &str)> {
        let mut folder = self.folder.as_deref().unwrap_or_default();
        let mut readings = vec![(self.revision.clone(), folder)];
        let Some(mut revision) = self.revision.clone().filter(|_| self.may_revision_go_on) else {
            return readings;
        };
        while !folder.is_empty() && readings.len() < MOST_BRANCH_PARTS {
            let (part, rest) = folder.split_once('/').unwrap_or((folder, ""));
            (revision, folder) = (format!("{revision}/{part}"), rest);
            readings.push((Some(revision.clone()), folder));
        }
        readings
    }

    /// From `owner/repository`, or `owner/repository/folder`.
    pub fn on_github(identifier: &str) -> Option<Self> {
        let mut parts = identifier.splitn(3, '/');
        let remote = Self::parse(&format!("https://github.com/{}/{}", parts.next()?, parts.next()?))?;
        Some(remote.holding(parts.next()))
    }

    /// `None` if the branch, tag or commit is not a plain name.
    pub fn at(self, branch: Option<&str>) -> Option<Self> {
        match branch {
            None | Some("" | "HEAD") => Some(self),
            Some(branch) => is_plain(branch).then(|| Self {
                revision: Some(branch.to_owned()),
                may_revision_go_on: false,
                ..self
            }),
        }
    }

    pub fn holding(self, path: Option<&str>) -> Self {
        let folder =
            path.map(|path| path.trim_start_matches("./").trim_end_matches("SKILL.md").trim_end_matches('/'));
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

/// Whether each part of a path is a name that can be no option, refspec or way up.
fn is_plain(path: &str) -> bool {
    let is_name =
        |part: &str| part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-~+".contains(&byte));
    path.split('/')
        .all(|part| !["", ".", ".."].contains(&part) && !part.starts_with(['-', '+']) && is_name(part))
}

#[cfg(test)]
mod tests {
    use super::Remote;

    #[test]
    fn reads_a_folder_address() {
        let remote = Remote::parse("https://git.example/farm/tools/blob/v2/skills/sow/SKILL.md").unwrap();
        assert_eq!(remote.url, "https://git.example/farm/tools");
        assert_eq!(remote.readings()[0], (Some("v2".to_owned()), "skills/sow"));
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
