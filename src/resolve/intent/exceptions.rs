//! Reasons to say nothing of a name, whatever else speaks for it.

use super::MentionContext;
use crate::text::mentions::Form;
use crate::text::words::{Cues, Words, slug};

/// Words from which authors make up names that stand for any skill.
static PLACEHOLDER_WORDS: Words = Words::new(
    "skill skills name my your our foo bar baz x y z a b c n xxx xyz abc command cmd other another example \
     new plugin some the this that target agent subagent type custom sample old one two slash id here \
     namespace agenttype agentname skillname",
);
static NEGATIONS: Cues = Cues::new(
    "not|never|no|don't|don’t|doesn't|avoid|instead of|rather than|without|pas|jamais|不要|不再|不用|禁止|无需|不是",
);
static SUPPOSITIONS: Cues = Cues::new("if|when|unless|如果|若");
static RETIREMENTS: Cues = Cues::new(
    "formerly|previously|replace*|renamed|deprecated|retired|removed|absorb*|merged|supersede*|legacy|\
     archived|consolidat*|adapted from|ported from|based on|inspired by|derived from|no longer|obsolete|\
     ancien*|已归档|已合并|已废弃|已删除|合并|吸收|替代|取代|廃止",
);
/// After a negation, these turn it back: "don't forget to run", "never ship without".
static REVERSALS: Cues = Cues::new("forget|hesitate|skip|fail to|without|until|before|unless");
static CONDITIONS: Cues = Cues::new(
    "if installed|if available|if present|if exists|if it exists|if you have|if they have|if the user has|\
     when available|when installed|where available|if enabled|已安装|如已|未安装|可用时",
);
static ABSENCES: Cues = Cues::new(
    "optional*|planned|futur*|coming soon|new skill|nouveau|not yet|not present|to be created|upcoming|\
     proposed|todo|tbd|roadmap|backlog|hypothetical|does not exist|doesn't exist|to install|external|\
     third-party|separate plugin|à venir|à créer|可选|待建",
);
static PRESENCE: Cues =
    Cues::new("is installed|are installed|is available|are available|skill exists|command exists");
/// Said of a name once, these hold wherever the skill uses it.
static FALLBACKS: Cues =
    Cues::new("soft dependency|optional dependency|not installed|not always installed|isn't installed");
/// Other products have slash commands too.
static OTHER_PRODUCTS: Cues = Cues::new(
    "in slack|in discord|in telegram|in teams|in cursor|in copilot|in notion|slack command|discord command|bot command|pr comment",
);
/// Verbs whose object need not be a skill here and now.
static NOT_CALLING: Cues =
    Cues::new("create|creates|generate|generates|scaffold|scaffolds|comment|创建|生成");
/// Conditions that hold wherever in a list entry they stand.
static ASIDES: Cues = Cues::new("(planned|(future|(optional|if installed|if available");
static ILLUSTRATIONS: Cues = Cues::new(
    "e.g|for example|for instance|such as|example|examples|imagine|suppose|mistakenly|by mistake|ex|例如|比如|如：",
);
static PLUGINS: Cues = Cues::new("plugin|superpowers");
static OTHER_PACKAGES: Cues = Cues::new("in that package|in that repo*|from that package|from that repo*");
static HEDGING_TITLES: Cues = Cues::new(
    "changelog|change log|history|migration|deprecated|future|roadmap|planned|absorbed|if installed|\
     if available|optional|吸收|变更",
);

impl MentionContext<'_> {
    pub(super) fn is_excused_name(&self) -> bool {
        let name = slug(self.name);
        self.is_built_in(&name)
            || self.is_placeholder(&name)
            || self.is_a_plugins_affair(&name)
            || self.project.options.known_skills.iter().any(|known| slug(known) == name)
    }

    fn is_built_in(&self, name: &str) -> bool {
        match self.form {
            Form::Agent => self.project.hosts_of(self.entry).have_built_in_agent(self.name),
            Form::Declared => false,
            _ if self.name.starts_with("mcp__") => true,
            _ => self
                .project
                .hosts_of(self.entry)
                .or_major()
                .any(|host| host.facts().built_in_commands.contains(name)),
        }
    }

    fn is_placeholder(&self, name: &str) -> bool {
        !name.contains(char::is_alphabetic)
            || name.starts_with("my-")
            || name.starts_with("your-")
            || name.split(['-', ':', '/']).all(|word| PLACEHOLDER_WORDS.contains(word))
    }

    /// A plugin's own name, or a skill of a plugin that a tree cannot show its users to have.
    fn is_a_plugins_affair(&self, name: &str) -> bool {
        let names = &self.project.names;
        match name.split_once(':') {
            Some((plugin, _)) => !names.has_plugin(plugin) && !self.project.realm_of(self.entry).is_complete,
            None => self.form == Form::Code && names.has_plugin(name),
        }
    }

    pub(super) fn is_excused_by_wording(&self) -> bool {
        self.is_negated()
            || self.is_hedged()
            || self.is_illustration()
            || self.is_placed_elsewhere()
            || OTHER_PRODUCTS.any_in(self.sentence().0)
            || NOT_CALLING.ends(self.lead().trim_end_matches(" a"))
            || (self.is_under(&HEDGING_TITLES) && !self.is_invoked())
    }

    /// Whether the text says which plugin, package or site has it. A tree cannot show what its users install.
    fn is_placed_elsewhere(&self) -> bool {
        let after = self.line_after().trim_start_matches(['`', '*', ' ']);
        let aside = after.strip_prefix('(').and_then(|rest| rest.split_once(')')).map(|(aside, _)| aside);
        let is_in_plugin = aside.is_some_and(|aside| PLUGINS.ends(aside));
        (is_in_plugin && !self.project.realm_of(self.entry).is_complete)
            || aside.is_some_and(|aside| aside.starts_with("https://"))
            || self.span.of(self.parsed.text()).contains("node_modules/")
            || OTHER_PACKAGES.any_in(first_words(after))
    }

    /// "Do not use `/x`", as against "if there is no plan run `/x`".
    fn is_negated(&self) -> bool {
        let clause =
            self.sentence().0.rsplit([',', '(', ':', '—', '→', '|', '，', '（']).next().unwrap_or_default();
        NEGATIONS.find_in(clause).next().is_some_and(|(_, end)| !REVERSALS.any_in(&clause[end..]))
            && (!SUPPOSITIONS.any_in(clause)
                || NEGATIONS.ends(self.lead().rsplit_once(' ').unwrap_or_default().0))
    }

    /// Whether the text says that the skill may be absent, is to come, or is gone.
    fn is_hedged(&self) -> bool {
        let (before, after) = self.sentence();
        // After a listed name comes its description, which may use any word.
        let description = [":", "：", "—", "–", "|", " - "].iter().filter_map(|mark| after.find(mark)).min();
        let remark = description
            .filter(|_| self.form == Form::Listed || self.heads_an_entry())
            .map_or(after, |start| &after[..start]);
        // In "if the plan does not exist, run `/x`", the first clause is not about the skill.
        let own_clause = if self.is_invoked() { self.own_clause() } else { before };
        let on_either_side = |cues: &Cues| cues.any_in(before) || cues.any_in(remark);
        on_either_side(&CONDITIONS)
            || ABSENCES.any_in(own_clause)
            || ABSENCES.any_in(remark)
            || ASIDES.any_in(after)
            || ((on_either_side(&PRESENCE) || remark.contains("exists")) && on_either_side(&SUPPOSITIONS))
            || RETIREMENTS.any_in(own_clause)
            || RETIREMENTS.any_in(first_words(remark))
    }

    /// Whether the skill says, anywhere, that it can do without this one.
    pub(super) fn has_fallback(&self) -> bool {
        self.namesakes().any(|other| FALLBACKS.any_in(first_words(other.sentence().1)))
    }

    fn is_illustration(&self) -> bool {
        let (outline, text) = (&self.parsed.outline, self.parsed.text());
        let is_sample = outline.fence_at(self.span.start()).is_some_and(|fence| {
            let is_pointer_in_comment =
                self.form == Form::Phrase && self.line_before().trim_start().starts_with("# ");
            match self.form {
                _ if fence.is_markdown(text) => !self.is_near_a_skill(),
                Form::Call | Form::Agent => false,
                _ => !fence.is_text(text) && !is_pointer_in_comment,
            }
        });
        // "`x.md` → `/x`" shows how a file becomes a command.
        let is_naming_lesson = self.form == Form::Slash
            && self.line_before().contains(&format!("`{}.md`", self.name))
            && self.lead().ends_with(['→', '>']);
        is_sample
            || is_naming_lesson
            || ILLUSTRATIONS.any_in(self.sentence().0)
            || self.lead().ends_with(" like")
            || outline.is_in_comment(self.span.start())
    }
}

fn first_words(after: &str) -> &str {
    &after[..after.floor_char_boundary(40)]
}
