//! Whether a name that resolves to nothing was meant as a skill. Most are routes, flags and prose.

use rustc_hash::FxHashMap;

use super::names::Resolution;
use super::{Collection, Entry, Kind};
use crate::parse::mentions::{Form, Mention};
use crate::parse::outline::list_item;
use crate::parse::source::{Source, Span};
use crate::parse::words::{Cues, Words, nearest, slug};

/// Words from which authors make up names that stand for any skill.
static PLACEHOLDER_WORDS: Words = Words::new(
    "skill skills name my your our foo bar baz x y z a b c n xxx xyz abc command cmd other another example \
     new plugin some the this that target agent subagent type custom sample old one two slash id here namespace",
);
static SYSTEM_FOLDERS: Words = Words::new(
    "tmp etc usr var opt home root mnt dev proc sys bin sbin lib srv data workspace app src docs public \
     dist build api volumes users applications library private",
);
static NEGATIONS: Cues = Cues::new(
    "not|never|no|don't|don’t|doesn't|avoid|instead of|rather than|without|pas|jamais|不要|不再|不用|禁止|无需|不是",
);
static RETIREMENTS: Cues = Cues::new(
    "formerly|previously|replace*|renamed|deprecated|retired|removed|absorb*|merged|supersede*|legacy|archived|\
     consolidat*|adapted from|ported from|based on|inspired by|derived from|no longer|obsolete|ancien*|\
     已归档|已合并|已废弃|已删除|合并|吸收|替代|取代",
);
static CONDITIONS: Cues = Cues::new(
    "if installed|if available|if present|if exists|if it exists|if you have|if they have|if the user has|is installed|\
     are installed|is available|are available|when available|when installed|where available|if enabled|optional*|planned|future|futur*|\
     coming soon|new skill|nouveau|not yet|to be created|upcoming|proposed|todo|tbd|roadmap|backlog|hypothetical|does not exist|doesn't exist|\
     to install|external|third-party|separate plugin|à venir|à créer|如果已安装|若已安装|已安装|如已|可选|未安装|可用时|待建",
);
static ILLUSTRATIONS: Cues =
    Cues::new("e.g|for example|for instance|such as|like|example|examples|imagine|suppose|ex|例如|比如|如：");
static INVOKING: Cues = Cues::new(
    "run|runs|running|rerun|re-run|invoke|invokes|invoking|call|calls|calling|execute|executes|use|uses|using|load|loads|loading|\
     launch|trigger|try|see|consult|follow|apply|activate|hand off to|hands off to|handoff to|hand over to|delegate to|delegates to|\
     defer to|route to|routes to|switch to|escalate to|reports to|owned by|continue with|start with|followed by|refer to|references|referenced by|via|lives in|pair with|\
     lance|lancer|utilise|utiliser|invoquer|运行|执行|调用|使用|加载|转|交给|参见|详见",
);
static ARTICLES: Cues = Cues::new("the|our|your|le|la");
static NOT_COMMANDS: Cues = Cues::new(
    "get|post|put|patch|delete|head|endpoint*|route|routes|url|urls|uri|path|paths|page|pages|directory|directories|\
     folder*|http|https|api|apis|curl|mount*|prefix|namespace|topic|flag|switch|redirect*|probe*|webhook*|接口|路径|目录|端点",
);
static TYPED_BY_USER: Cues = Cues::new(
    "user|users|operator|usage|invocation|alias*|trigger*|types|typed|says|slash command*|用户|触发",
);
static OWN_USE_TITLES: Cues =
    Cues::new("usage|invocation|trigger*|commands|how to use|when to use|quick start|触发|用法");
static HISTORY_TITLES: Cues =
    Cues::new("changelog|change log|history|migration|deprecated|future|roadmap|planned|absorbed|吸收|变更");

/// What one entry's text shows about the names in it.
pub struct Witness<'a> {
    collection: &'a Collection<'a>,
    entry: &'a Entry,
    resolutions: &'a [Resolution],
    related: &'a [Span],
    /// How many different hyphenated names in it are skills or agents.
    resolved_in_code: usize,
    /// Whether most are.
    writes_skills_in_code: bool,
}

/// How much of its start a name shares with the skills beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kinship {
    None,
    Loose,
    Close,
}

impl<'a> Witness<'a> {
    pub fn new(
        collection: &'a Collection,
        entry: &'a Entry,
        resolutions: &'a [Resolution],
        related: &'a [Span],
    ) -> Self {
        let in_code = entry.mentions.iter().zip(resolutions).filter(|(mention, _)| {
            mention.form != Form::Word && is_skill_shaped(&mention.name) && *mention.name != entry.name
        });
        let names: FxHashMap<&str, bool> =
            in_code.map(|(mention, resolution)| (&*mention.name, resolution.target().is_some())).collect();
        let resolved_in_code = names.values().filter(|&&is_resolved| is_resolved).count();
        let writes_skills_in_code = resolved_in_code >= 2 && resolved_in_code * 2 >= names.len();
        Self { collection, entry, resolutions, related, resolved_in_code, writes_skills_in_code }
    }

    fn source(&self) -> &Source {
        &self.entry.document.source
    }

    /// Whether a mention that resolves is about that entry, and not an everyday word that it is named after.
    pub fn means_its_target(&self, mention: &Mention) -> bool {
        let before = self.source().before(mention.span.start());
        match mention.form {
            Form::Phrase => {
                is_compound(&mention.name)
                    || self.is_marked(mention)
                    || ARTICLES.ends(before)
                    || INVOKING.ends(before)
            }
            Form::Slash => {
                !["GET ", "POST ", "PUT ", "DELETE ", "PATCH "].iter().any(|method| before.ends_with(method))
            }
            _ => true,
        }
    }

    /// Whether the mention at `index` was meant to name a skill or agent that the host can load.
    pub fn is_meant(&self, index: usize) -> bool {
        let mention = &self.entry.mentions[index];
        let has_evidence = match mention.form {
            Form::Declared => return !self.is_excused_name(mention),
            Form::Word => false,
            Form::Call => true,
            Form::Agent => !mention.name.contains(' '),
            Form::Slash => self.is_command(index),
            Form::Path => self.is_skill_path(mention),
            Form::Phrase => self.is_skill_phrase(mention),
            Form::Listed => {
                self.is_listed_skill(index) || (self.is_marked(mention) && self.is_skill_in_code(index))
            }
            Form::Code => self.is_skill_in_code(index),
        };
        has_evidence && !self.is_excused_name(mention) && !self.is_excused_by_wording(mention)
    }

    pub fn nearest(&self, mention: &Mention) -> Option<String> {
        if mention.form == Form::Agent {
            return nearest(
                mention.name.rsplit(':').next().unwrap_or_default(),
                self.collection.agents().map(|agent| agent.name.as_str()),
            )
            .map(str::to_owned);
        }
        let bare = mention.name.rsplit([':', '/']).next().unwrap_or_default();
        let is_visible = |name: &&str| {
            *name != &*mention.name
                && matches!(self.collection.resolve(self.entry, name, super::graph::INVOCABLE), Resolution::Found(id) if id != self.entry.id)
        };
        [
            Some(bare),
            self.collection.names.near_miss(bare),
            self.longer_name(bare).filter(|longer| is_reissue(longer)),
        ]
        .into_iter()
        .flatten()
        .find(is_visible)
        .map(str::to_owned)
    }

    /// The one skill whose name is this name with a word added, as a rename leaves it.
    fn longer_name(&self, name: &str) -> Option<&str> {
        let family = self
            .collection
            .names
            .family(name)
            .iter()
            .take(256)
            .map(|&id| self.collection.entry(id).name.as_str());
        let mut longer =
            family.filter(|other| other.strip_prefix(name).is_some_and(|rest| rest.rfind('-') == Some(0)));
        longer.next().filter(|_| longer.next().is_none())
    }

    fn is_excused_name(&self, mention: &Mention) -> bool {
        let name = slug(&mention.name);
        let hosts = self.collection.hosts_of(self.entry);
        let is_built_in = match mention.form {
            Form::Agent => crate::hosts::claude::is_built_in_agent(&mention.name),
            Form::Declared => false,
            _ => hosts.or_major().any(|host| host.facts().built_in_commands.contains(&name)),
        };
        // A tree does not show which other plugins its users have.
        let is_unknown_plugin = name.split_once(':').is_some_and(|(plugin, _)| {
            let is_known = self.collection.names.has_plugin(plugin);
            !is_known && !self.collection.realm_of(self.entry).is_complete
        });
        is_built_in
            || is_unknown_plugin
            || (mention.form == Form::Code && self.collection.names.has_plugin(&name))
            || ["agenttype", "agentname", "skillname"].contains(&name.as_str())
            || name.starts_with("mcp-") && mention.name.contains("__")
            || !name.contains(char::is_alphabetic)
            || name.split(['-', ':', '/']).all(|word| PLACEHOLDER_WORDS.contains(word))
            || name.starts_with("my-")
            || name.starts_with("your-")
            || self.collection.settings.config.known_skills.iter().any(|known| slug(known) == name)
    }

    fn is_excused_by_wording(&self, mention: &Mention) -> bool {
        let document = &self.entry.document;
        let at = mention.span.start();
        if document.is_in_frontmatter(at) && mention.form == Form::Agent {
            return false;
        }
        let (before, after) = self.source().sentence(mention.span);
        let clause = before.rsplit([',', '(', ':', '—', '→', '|', '，', '（']).next().unwrap_or(before);
        let fence = document.outline.fence_at(at);
        let is_in_code = fence.is_some_and(|fence| !fence.is_text(document.text()));
        // After a listed name comes its description, which may use any word.
        let aside = if mention.form == Form::Listed || self.heads_an_entry(mention) {
            after
                .split([':', '—', '–', '|', '：'])
                .next()
                .unwrap_or(after)
                .split(" - ")
                .next()
                .unwrap_or(after)
        } else {
            after
        };
        NEGATIONS.any_in(clause)
            || ILLUSTRATIONS.any_in(before)
            || CONDITIONS.any_in(before)
            || CONDITIONS.any_in(aside)
            || RETIREMENTS.any_in(before)
            || RETIREMENTS.any_in(&aside[..aside.floor_char_boundary(40)])
            || after.contains("(planned")
            || after.contains("if installed")
            || after.contains("if available")
            || (is_in_code
                && !matches!(mention.form, Form::Call | Form::Agent)
                && !self.is_pointer_in_comment(mention))
            || (fence.is_some_and(|fence| fence.is_markdown(document.text()))
                && !self.is_near_a_skill(mention))
            || document.outline.is_in_comment(at)
            || (document.outline.is_under(document.text(), at, &HISTORY_TITLES) && !self.is_invoked(mention))
    }

    /// `# see the x-y skill`, in a script.
    fn is_pointer_in_comment(&self, mention: &Mention) -> bool {
        mention.form == Form::Phrase
            && self.source().before(mention.span.start()).trim_start().starts_with("# ")
    }

    fn is_marked(&self, mention: &Mention) -> bool {
        self.source().before(mention.span.start()).ends_with(['`', '*', '"', '\''])
    }

    fn is_invoked(&self, mention: &Mention) -> bool {
        let before =
            self.source().sentence(mention.span).0.trim_end_matches(['/', '$', '`', '*', '"', ' ', '\n']);
        let before = before.strip_suffix("skill").map_or(before, str::trim_end);
        INVOKING.ends(before.strip_suffix(" the").unwrap_or(before))
    }

    fn is_in_related_section(&self, mention: &Mention) -> bool {
        self.related.iter().any(|span| span.contains(mention.span.start()))
    }

    fn is_near_a_skill(&self, mention: &Mention) -> bool {
        let letters = |name: &str| name.trim_end_matches('s').replace(|c: char| !c.is_alphabetic(), "");
        let near = self.collection.names.near_miss(&mention.name);
        mention.name.len() >= 6
            && near.is_some_and(|near| letters(near) != letters(&mention.name) && near != self.entry.name)
    }

    fn has_family(&self, mention: &Mention) -> bool {
        self.kinship(&mention.name) != Kinship::None
    }

    /// Whether the names written the same way around it, in one chain or list, are mostly skills.
    fn is_among_skills(&self, index: usize) -> bool {
        let mentions = &self.entry.mentions;
        let mention = &mentions[index];
        let (mut skills, mut others) = (0, 0);
        for step in [-1, 1] {
            let mut last = mention;
            let neighbours = (1..24)
                .filter_map(|distance| index.checked_add_signed(step * distance))
                .filter(|&at| at < mentions.len());
            for at in neighbours.filter(|&at| mentions[at].form == mention.form) {
                let (first, second) = if step < 0 { (&mentions[at], last) } else { (last, &mentions[at]) };
                if !self.are_in_series(first, second) {
                    continue;
                }
                last = &mentions[at];
                match self.resolutions[at].target() {
                    Some(id) => {
                        skills +=
                            usize::from(id != self.entry.id && self.collection.entry(id).kind != Kind::Agent)
                    }
                    None => others += 1,
                }
            }
        }
        let least = if mention.form == Form::Code { 2 } else { 1 };
        skills >= least && skills >= others * least
    }

    /// Whether two names are next to each other in a chain, or head neighbouring entries of a list.
    fn are_in_series(&self, first: &Mention, second: &Mention) -> bool {
        let between = self.source().slice(first.span.end(), second.span.start());
        let head = |mention: &Mention| {
            let before = self.source().before(mention.span.start());
            let is_entry = list_item(before).is_some() || before.contains(['|', '├', '└']);
            (is_entry && !before.contains(char::is_alphabetic)).then(|| before.matches('|').count())
        };
        match between.bytes().take(600).filter(|&byte| byte == b'\n').count() {
            0 => {
                between
                    .split(|c: char| !c.is_alphabetic())
                    .all(|word| ["", "and", "or", "then", "et", "ou", "puis", "和", "或"].contains(&word))
                    && !between.contains('|')
            }
            1 => head(first).is_some() && head(first) == head(second),
            _ => false,
        }
    }

    fn is_command(&self, index: usize) -> bool {
        let mention = &self.entry.mentions[index];
        let name = &*mention.name;
        if name.len() < 2
            || SYSTEM_FOLDERS.contains_any_case(name)
            || !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || !name.contains(char::is_lowercase)
        {
            return false;
        }
        let (before, after) = self.source().sentence(mention.span);
        let is_run = self.is_invoked(mention);
        let next_word = after.trim_start_matches(['`', ' ']).split(' ').next().unwrap_or_default();
        let is_route = NOT_COMMANDS.any_in(next_word)
            || NOT_COMMANDS.any_in(before)
            || (!is_compound(name) && NOT_COMMANDS.any_in(after));
        let is_imperative = is_run
            && ["run", "invoke"]
                .iter()
                .any(|verb| before.to_lowercase().trim_end_matches(['`', '/', ' ']).ends_with(verb));
        if (is_route && !is_imperative) || self.is_own_alias(mention, is_imperative) {
            return false;
        }
        let is_known_plugin =
            name.split_once(':').is_some_and(|(plugin, _)| self.collection.names.has_plugin(plugin));
        is_imperative
            || (is_run && is_compound(name))
            || is_known_plugin
            || self.is_in_related_section(mention)
            || self.is_among_skills(index)
            || (is_compound(name) && (self.is_near_a_skill(mention) || self.has_family(mention)))
    }

    /// Whether the skill presents the command as a way to call itself.
    fn is_own_alias(&self, mention: &Mention, is_imperative: bool) -> bool {
        let document = &self.entry.document;
        let name = slug(&mention.name);
        let own = slug(&self.entry.name);
        let initials: String = own.split('-').filter_map(|word| word.chars().next()).collect();
        let is_short_form =
            name == initials || name.split('-').all(|word| own.split('-').any(|own| own == word));
        let is_introduced = |other: &Mention| {
            let at = other.span.start();
            let before = self.source().before(at);
            (document.is_in_frontmatter(at) && !self.is_invoked(other))
                || before.starts_with('#') && document.outline.fence_at(at).is_none()
                || TYPED_BY_USER.any_in(before) && !before.contains(" to ")
        };
        let mut same = self
            .entry
            .mentions
            .iter()
            .take(400)
            .filter(|other| other.form == Form::Slash && other.name == mention.name);
        is_short_form
            || same.any(is_introduced)
            || (!is_imperative
                && document.outline.is_under(document.text(), mention.span.start(), &OWN_USE_TITLES)
                && !self.is_invoked(mention))
    }

    /// A path to a `SKILL.md`. A link to one is `file-missing`'s to report.
    fn is_skill_path(&self, mention: &Mention) -> bool {
        let written = mention.span.of(self.entry.text());
        let is_link = self.source().before(mention.span.start()).ends_with("](");
        let is_found = self
            .entry
            .bundle
            .links
            .binary_search_by_key(&mention.span, |link| link.span)
            .is_ok_and(|at| self.entry.bundle.links[at].target != super::files::Target::Missing);
        written.ends_with("/SKILL.md")
            && !is_link
            && !is_found
            && !crate::parse::paths::is_pattern(written.trim_start_matches(|c| c != '/'))
            && self.entry.document.outline.fence_at(mention.span.start()).is_none()
            && !crate::parse::data_paths::WRITING.any_in(self.source().sentence(mention.span).0)
    }

    fn is_skill_phrase(&self, mention: &Mention) -> bool {
        let name = &*mention.name;
        let is_marked = self.source().before(mention.span.start()).ends_with('`');
        let before = self.source().sentence(mention.span).0;
        let is_definite = ARTICLES.ends(before);
        if name.contains(['_', ' '])
            || !name.is_ascii()
            || self.entry.document.is_in_frontmatter(mention.span.start()) && !self.is_invoked(mention)
        {
            return false;
        }
        let is_plural =
            self.source().after(mention.span.end()).trim_start_matches(['`', '*', ' ']).starts_with("skills");
        match (is_marked, name.contains('-')) {
            (true, true) => !is_plural || is_definite || self.is_invoked(mention),
            (true, false) => !is_plural && self.is_invoked(mention),
            (false, true) => {
                !is_plural
                    && !name.contains(char::is_uppercase)
                    && self.is_invoked(mention)
                    && !is_adjective(name)
                    && !self.is_short_for_a_skill(name)
            }
            (false, false) => is_definite && self.is_invoked(mention) && self.is_near_a_skill(mention),
        }
    }

    /// "the best-practices skill" may mean `acme-best-practices`.
    fn is_short_for_a_skill(&self, name: &str) -> bool {
        let ending = format!("-{name}");
        self.collection.entries.iter().take(500).any(|other| other.name.ends_with(&ending))
    }

    fn is_listed_skill(&self, index: usize) -> bool {
        let mention = &self.entry.mentions[index];
        let (before, after) =
            (self.source().before(mention.span.start()), self.source().after(mention.span.end()));
        let is_whole = after.trim_start_matches(['`', '*']).len() < after.len()
            || after.trim_start().starts_with(['-', ':', '—', '–', '|', '('])
            || after.trim().is_empty();
        let is_link = before.trim_end_matches(['`', '*']).ends_with('[');
        let looks_like_name = !mention.name.contains(char::is_uppercase)
            && !mention.name.contains('_')
            && (mention.name.contains('-') || before.ends_with('`'));
        let heading = self.entry.document.outline.headings_over(mention.span.start()).next();
        let title = heading.map_or("", |heading| heading.title.of(self.entry.text())).to_lowercase();
        let is_for_skills = (title.contains("skill") || title.contains("技能"))
            && !title.contains("agent")
            && !title.contains("process");
        is_whole
            && !is_link
            && looks_like_name
            && !before.starts_with("   ")
            && (is_for_skills || self.is_among_skills(index))
    }

    /// Backticks hold packages, flags and services too, so no one sign is enough.
    fn is_skill_in_code(&self, index: usize) -> bool {
        let mention = &self.entry.mentions[index];
        let name = &*mention.name;
        if !is_skill_shaped(name) || self.entry.document.is_in_frontmatter(mention.span.start()) {
            return false;
        }
        if let Some((plugin, _)) = name.split_once(':') {
            return self.collection.names.has_plugin(plugin) && self.is_invoked(mention);
        }
        let is_in_use_elsewhere = self.resolutions[index] != Resolution::Missing
            || self.longer_name(name).is_some_and(|longer| longer != self.entry.name && is_reissue(longer));
        let is_pointed_to = || self.is_invoked(mention) || self.is_in_related_section(mention);
        let kinship = self.kinship(name);
        if kinship == Kinship::None && self.resolved_in_code == 0 {
            return (is_in_use_elsewhere || self.is_near_a_skill(mention)) && is_pointed_to();
        }
        let is_beside_a_skill = self.is_beside_a_skill(index);
        let likeness = match kinship {
            Kinship::Close => 2,
            Kinship::Loose => 1,
            Kinship::None => 0,
        } + 2 * usize::from(is_in_use_elsewhere || self.is_near_a_skill(mention))
            + usize::from(self.writes_skills_in_code)
            + usize::from(is_beside_a_skill);
        let placing = usize::from(is_pointed_to()) + usize::from(self.heads_an_entry(mention));
        !self.is_among_agents(mention)
            && ((likeness >= 2 && likeness + placing >= 3) || self.is_among_skills(index))
    }

    fn kinship(&self, name: &str) -> Kinship {
        let realm = self.collection.root_of(self.entry).realm;
        let family = self.collection.names.family(name).iter().take(64).map(|&id| self.collection.entry(id));
        let relatives: Vec<_> =
            family.filter(|relative| self.collection.root_of(relative).realm == realm).collect();
        let two_words = name.match_indices('-').nth(1).map(|(end, _)| &name[..=end]);
        let is_house_prefix = relatives.len() >= 5
            && relatives.iter().any(|relative| relative.id == self.entry.id)
            && two_words.is_some();
        if is_house_prefix
            || two_words
                .is_some_and(|start| relatives.iter().any(|relative| relative.name.starts_with(start)))
        {
            Kinship::Close
        } else if relatives.len() >= 2 {
            Kinship::Loose
        } else {
            Kinship::None
        }
    }

    /// Whether its sentence names a skill in backticks too.
    fn is_beside_a_skill(&self, index: usize) -> bool {
        let mentions = &self.entry.mentions;
        let (before, after) = self.source().sentence(mentions[index].span);
        let sentence =
            Span::new(mentions[index].span.start() - before.len(), mentions[index].span.end() + after.len());
        let near = index.saturating_sub(6)..mentions.len().min(index + 7);
        near.into_iter().any(|at| {
            let is_skill = self.resolutions[at]
                .target()
                .is_some_and(|id| id != self.entry.id && self.collection.entry(id).is_skill());
            is_skill && is_compound(&mentions[at].name) && sentence.contains(mentions[at].span.start())
        })
    }

    /// Whether it opens a list item or a table cell, or stands in a heading.
    fn heads_an_entry(&self, mention: &Mention) -> bool {
        let before = self.source().before(mention.span.start());
        let lead = before.trim_end_matches(['`', '*', ' ']);
        before.starts_with('#')
            || lead.ends_with('|')
            || list_item(before).is_some_and(|item| !item.contains(char::is_alphanumeric))
    }

    fn is_among_agents(&self, mention: &Mention) -> bool {
        static AGENTS: Cues = Cues::new("agent|agents|subagent*");
        let heading = self.entry.document.outline.headings_over(mention.span.start()).next();
        heading.is_some_and(|heading| heading.level > 1 && AGENTS.any_in(heading.title.of(self.entry.text())))
    }
}

fn is_skill_shaped(name: &str) -> bool {
    is_compound(name) && !name.contains(|c: char| c.is_uppercase() || c == '_')
}

fn is_compound(name: &str) -> bool {
    name.contains(['-', ':'])
}

/// Whether a name's last word only marks a new edition.
fn is_reissue(name: &str) -> bool {
    let last = name.rsplit('-').next().unwrap_or_default();
    last.trim_start_matches('v').bytes().all(|byte| byte.is_ascii_digit())
        || ["new", "old", "renamed", "skill"].contains(&last)
}

/// "the language-specific skill" describes a skill without naming it.
fn is_adjective(name: &str) -> bool {
    static ENDINGS: Words = Words::new(
        "specific based level related specialized matching relevant appropriate facing only in purpose party",
    );
    name.rsplit('-').next().is_some_and(|last| ENDINGS.contains(last))
}
